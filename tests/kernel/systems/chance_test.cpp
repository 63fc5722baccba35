// Time and chance in kernels.

#include "habits.kernels.hpp"
#include "kernel/systems/fixture.hpp"

namespace game {
namespace {

/// A walk of n steps of one has a mean square of n. Over 2,000 walkers its standard error is 3.2% of that.
double mean_square(World& world) {
  double sum = 0;
  world.each([&](const Depth& depth) { sum += depth.total * depth.total; });
  return sum / world.count<Depth>();
}

TEST_P(OnEitherSide, EveryRunDrawsFreshNumbersHoweverItIsStarted) {
  world.spawn_many(2000, Depth{});
  world.add_system("named", habits::kernels::stagger, side, KernelOptions{.schedule = "inner"});
  world.add_system("twice", [&](World& all) {
    for (int i = 0; i < 2; ++i) all.run(habits::kernels::stagger, side);
  });
  const std::function<void()> ways[] = {[&] { world.run(habits::kernels::stagger, side); },
                                        [&] { world.step("inner"); }, [&] { world.run_system("named"); }};
  for (const auto& way : ways) {
    world.each([](Depth& depth) { depth = {}; });
    for (int i = 0; i < 100; ++i) way();
    EXPECT_NEAR(mean_square(world), 100, 13);
  }
  world.each([](Depth& depth) { depth = {}; });
  for (int i = 0; i < 50; ++i) world.step();
  EXPECT_NEAR(mean_square(world), 100, 13);
}

TEST_F(OnTheGpu, RunsDrawTheSameOnEitherSideAndAfterALoadInTheMiddleOfATick) {
  World twin;
  for (World* each : {&world, &twin}) each->spawn_many(500, Depth{});
  for (int i = 0; i < 5; ++i) {
    world.run(habits::kernels::stagger, i % 2 == 0 ? on_gpu : on_cpu);
    twin.run(habits::kernels::stagger, on_cpu);
  }
  EXPECT_EQ(world.hash(), twin.hash());

  World restored;
  restored.load(world.save());
  for (int i = 0; i < 5; ++i) {
    world.run(habits::kernels::stagger, on_gpu);
    restored.run(habits::kernels::stagger, on_cpu);
  }
  EXPECT_EQ(world.hash(), restored.hash());
}

TEST_P(OnEitherSide, ForksOfOneSnapshotPartByTheirSeedsAlone) {
  world.spawn_many(500, Depth{});
  const std::vector<std::byte> burnt_in = world.save();
  const auto fork = [&](std::uint64_t seed) {
    world.load(burnt_in);
    world.reseed(seed);
    world.run(habits::kernels::stagger, side);
    return world.hash();
  };
  const std::uint64_t first = fork(1);
  EXPECT_NE(fork(2), first);
  EXPECT_EQ(world.seed(), 2u);
  EXPECT_EQ(fork(1), first);
}

TEST_P(OnEitherSide, AKernelIsToldTheTick) {
  const Entity entity = world.spawn(Depth{-1});
  world.add_system("note", habits::kernels::note_tick, side);
  for (int tick = 0; tick < 3; ++tick) {
    world.step();
    EXPECT_EQ(world.get<Depth>(entity).total, tick);
  }
  world.run(habits::kernels::note_tick, side);
  EXPECT_EQ(world.get<Depth>(entity).total, 3);
}

}  // namespace
}  // namespace game
