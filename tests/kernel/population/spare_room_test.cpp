// The room that a world keeps for the worst case shows in no result, and fails no program that fits.

#include <gmock/gmock.h>

#include "throng/ecs/ensemble.hpp"
#include "throng/gpu/buffer.hpp"

#include "herd.kernels.hpp"
#include "support/gpu.hpp"

namespace herd {
namespace {

using throng::Context;
using throng::Grid;
using throng::on_cpu;
using throng::on_gpu;
using throng::Side;
using throng::World;
using throng::test::for_tests;

template <class... Parts>
void scatter(World& world, uint count, const Parts&... parts) {
  std::vector<Animal> animals(count);
  std::vector<Spot> spots(count);
  for (uint i = 0; i < count; ++i) {
    animals[i].seed = i * 7 + 1;
    spots[i].at = {stirred(i, 1) % 200, stirred(i, 2) / 7 % 200};
  }
  world.spawn_many(count, animals, spots, Load{}, parts...);
}

TEST(SpareRoom, IsGivenBackWhenAKernelNeedsTheMemory) {
  const auto hash_after_steps = [](World&& world, Side side) {
    scatter(world, 2000);
    world.add_system("brand", kernels::brand, side);
    world.add_system("sniff", kernels::sniff, side, Grid<Spot>(world, {.cell_size = 1}));
    for (int i = 0; i < 14; ++i) world.add_system("recall " + std::to_string(i), kernels::recall, side);
    world.step();
    EXPECT_EQ(world.statistics().waits, 0u) << "it did not take room for the worst case";
    world.step(3);
    return world.hash();
  };
  Context gpu(for_tests({.memory_budget = 256 << 20}));
  EXPECT_EQ(hash_after_steps(World(gpu), on_gpu), hash_after_steps(World(), on_cpu));
}

TEST(SpareRoom, IsGivenBackWhenTheBudgetBecomesTight) {
  Context gpu(for_tests({.memory_budget = 256 << 20}));
  World world(gpu);
  scatter(world, 2000);
  world.run(kernels::brand, on_gpu);
  const std::uint64_t with_spare = gpu.memory().used_bytes;
  const throng::Buffer ballast(gpu, {.size = 200 << 20});
  world.run(kernels::brand, on_gpu);
  gpu.wait();
  EXPECT_LT(gpu.memory().used_bytes - ballast.size(), with_spare - (8 << 20));
}

TEST(SpareRoom, IsSharedOutAmongTheRunsOfAnEnsemble) {
  const auto set_up = [](World& world, Side side) {
    scatter(world, 4000);
    world.add_system("sniff", kernels::sniff, side, Grid<Spot>(world, {.cell_size = 1}));
    world.add_system("renew", kernels::renew, side);
  };
  Context gpu(for_tests({.memory_budget = 96 << 20}));
  throng::Ensemble runs(gpu, {.count = 12}, [&](World& world, const throng::RunPlan&) { set_up(world, on_gpu); });
  runs.step(5);
  World plain({.seed = runs.plan(11).seed});
  set_up(plain, on_cpu);
  plain.step(5);
  EXPECT_EQ(runs[11].hash(), plain.hash());
}

TEST(SpareRoom, DoesNotShowInAFloatSumOverAGrid) {
  const auto weight = [](uint red, bool looks) {
    World world(throng::test::shared_context());
    scatter(world, 3000);
    scatter(world, red, Red{});
    for (int i = 0; i < 3; ++i) world.run(kernels::renew, on_gpu);
    if (looks) (void)world.size();
    world.run(kernels::weigh, on_gpu, Grid<Spot>(world, {.cell_size = 1}));
    return world.resource<Weight>().total;
  };
  for (const uint red : {300u, 700u, 1100u, 1500u}) EXPECT_EQ(weight(red, false), weight(red, true)) << red;
}

TEST(DevicePath, ResolvesProvisionalEntitiesInRowsThatTheCpuHasMovedSince) {
  World world(throng::test::shared_context());
  scatter(world, 40, Calf{});
  const std::vector<Entity> mothers = world.select<Calf>();
  world.add_system("calve", kernels::calve, on_gpu);
  world.add_system("move", [&](World& own) {
    for (const Entity mother : mothers) own.add(mother, Red{});
  });
  world.step();
  for (const Entity mother : mothers)
    EXPECT_EQ(world.get<Animal>(world.get<Calf>(mother).entity).seed, world.get<Animal>(mother).seed * 7);
}

}  // namespace
}  // namespace herd
