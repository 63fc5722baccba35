#include <gmock/gmock.h>

#include "physics.kernels.hpp"
#include "support/errors.hpp"
#include "support/fault_driver.hpp"
#include "support/gpu.hpp"

namespace physics {
namespace {

using namespace throng;
using test::fails;
using ::testing::ElementsAre;

TEST(KernelFrames, MoveNothingWhenSteadyAndOnlyNewRowsWithChurn) {
  Context gpu(test::for_tests());
  World world(gpu);
  std::vector<Entity> entities(20'000);
  world.spawn_many(entities, Heat{1}, Charge{});
  world.add_system("warm", kernels::warm, on_gpu, 2u);
  world.add_system("survey", kernels::survey, on_gpu);
  world.add_system("share", kernels::share, on_gpu, KernelOptions{.filter = world.filter<Without<Asleep>>()});
  world.set_strict(true);
  const auto frame = [&] {
    const WorldStatistics before = world.statistics();
    gpu.begin_frame();
    world.step();
    gpu.end_frame();
    return world.statistics() - before;
  };
  frame();
  for (int i = 0; i < 3; ++i) EXPECT_EQ(frame(), WorldStatistics{});
  EXPECT_EQ(gpu.frame_statistics().bytes_uploaded + gpu.frame_statistics().bytes_read_back, 0u);
  EXPECT_EQ(gpu.frame_statistics().submissions, 1u);

  for (std::size_t i = 0; i < 100; ++i) {
    world.destroy(entities[i * 100]);
    world.add(entities[i * 100 + 1], Asleep{});
  }
  world.spawn_many(50, Heat{}, Charge{});
  EXPECT_EQ(frame(), (WorldStatistics{.bytes_uploaded = 50 * (sizeof(Heat) + sizeof(Charge))}));
  world.set_strict(false);
  EXPECT_EQ(world.resource<Total>().heat, 19'900u * 11 + 50 * 2);
}

TEST(KernelFrames, AGpuSystemIsRefusedWhileTheCpuVisitsRows) {
  Context gpu(test::for_tests());
  World world(gpu);
  const Entity entity = world.spawn(Heat{1});
  world.each([&](Heat& heat) {
    EXPECT_TRUE(
        fails([&] { world.run(kernels::warm, on_gpu, 1u); }, ErrorCode::invalid_state, {"warm", "inside each"}));
    heat.value = 5;
  });
  world.add_system("whole", [](World& all) { all.run(kernels::warm, on_gpu, 1u); });
  world.step();
  EXPECT_EQ(world.get<Heat>(entity).value, 6u);
}

TEST(KernelFaults, AfterDeviceLossGpuSystemsFailAndTheRestGoesOn) {
  test::FaultDriver driver;
  Context gpu(driver.options());
  World world(gpu);
  const Entity kept = world.spawn(Heat{1}, Charge{});
  const Entity overwritten = world.spawn(Heat{2}, Charge{});
  world.add_system("warm", kernels::warm, on_gpu, 10u);
  world.step();
  EXPECT_EQ(world.get<Heat>(kept).value, 11u);
  world.step();
  world.run(kernels::survey, on_gpu, KernelOptions{.latency = 1});
  world.set(overwritten, Heat{7});

  driver.lost = true;
  EXPECT_FALSE(gpu.try_wait());
  EXPECT_TRUE(fails([&] { world.step(); }, ErrorCode::device_lost, {"system 'warm'"}));
  EXPECT_THAT(world.lost_components(),
              ::testing::UnorderedElementsAre(world.component<Heat>(), world.component<Total>(),
                                              world.component<Peak>(), world.component<Bins>()));
  world.add_system("warm", kernels::warm, on_cpu, 100u);
  world.step();
  EXPECT_TRUE(fails([&] { (void)world.events<Total>(); }, ErrorCode::device_lost, {"survey"}));
  world.step();
  EXPECT_EQ(world.get<Heat>(kept).value, 211u);
  EXPECT_EQ(world.get<Heat>(overwritten).value, 207u);

  Context fresh(test::for_tests());
  World heir(fresh);
  heir.load(world.save());
  heir.run(kernels::warm, on_gpu, 1u);
  EXPECT_EQ(heir.get<Heat>(kept).value, 212u);
}

TEST(KernelFaults, AnExhaustedBudgetNamesTheSystemTheNeedAndTheLimit) {
  Context gpu(test::for_tests({.memory_budget = 1 << 20}));
  World world(gpu);
  std::vector<Entity> entities(2048);
  world.spawn_many(entities, Heat{1}, Cargo{});
  world.add_system("warm", kernels::warm, on_gpu, 1u);
  world.add_system("stow", kernels::stow, on_gpu);
  EXPECT_TRUE(
      fails([&] { world.step(); }, ErrorCode::out_of_memory, {"system 'stow'", "Cargo needs 2.3 MiB", "1 MiB budget"}));
  world.add_system("stow", kernels::stow, on_cpu);
  world.step();
  EXPECT_EQ(world.get<Cargo>(entities.back()).crates[2], 0u);
  EXPECT_EQ(world.get<Cargo>(entities.back()).crates[3], 3u);
}

TEST(KernelFaults, SpawnsOverTheBudgetNameTheirKernelAndAreKept) {
  Context gpu(test::for_tests({.memory_budget = 512 << 10}));
  World world(gpu);
  world.spawn_many(65'536, Heat{1}, Asleep{});
  world.run(kernels::warm, on_gpu, 1u);
  EXPECT_TRUE(fails([&] { world.run(kernels::multiply, on_gpu); }, ErrorCode::out_of_memory,
                    {"multiply", "rows of Heat needs 256 KiB", "512 KiB budget"}));
  EXPECT_EQ(world.size(), 65'536u);
  world.destroy_all();
  world.sync();
  world.run(kernels::survey, on_gpu);
  EXPECT_EQ(world.resource<Total>().heat, 65'536u * 2);
}

}  // namespace
}  // namespace physics
