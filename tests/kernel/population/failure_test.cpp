#include "kernel/population/twins.hpp"
#include "support/errors.hpp"
#include "support/fault_driver.hpp"

namespace ecology {
namespace {

using throng::ErrorCode;
using throng::test::fails;
using throng::test::FaultDriver;

TEST(DevicePathFailures, WithNoRoomForTheWorstCaseItWaitsForTheCountsAlone) {
  Context gpu(throng::test::for_tests({.memory_budget = 24 << 20}));
  Twins twins(gpu);
  twins.both([](World& world) { populate(world, 10'000, 0, Store{}); });
  // Any of these 6 MB could move, and few do.
  for (int tick = 0; tick < 2; ++tick) twins.run(kernels::moult, 4u + tick);
  EXPECT_TRUE(rows_are_ahead(twins.mixed));
  EXPECT_TRUE(
      std::ranges::any_of(twins.mixed.waits(), [](const auto& wait) { return wait.what.starts_with("counts"); }));
  EXPECT_EQ(twins.mixed.statistics().bytes_read_back, 0u);
  twins.compare();
}

TEST(DevicePathFailures, PastTheBudgetThereIsAnErrorAndNothingIsHalfApplied) {
  Context gpu(throng::test::for_tests({.memory_budget = 24 << 20}));
  World world(gpu);
  populate(world, 1000);
  uint size = 1000;
  for (;; size *= 2) {
    ASSERT_LT(size, 4'000'000u);
    try {
      world.run(kernels::swarm, on_gpu, 1u);
    } catch (const throng::Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::out_of_memory);
      EXPECT_THAT(error.what(), testing::HasSubstr("budget"));
      break;
    }
  }
  EXPECT_GT(size, 100'000u);
  EXPECT_EQ(world.size(), size);
}

TEST(DevicePathFailures, AnyAllocationCanFail) {
  FaultDriver driver;
  Context gpu(driver.options());
  for (int calls = 0;; ++calls) {
    SCOPED_TRACE(calls);
    Twins twins(gpu);
    twins.both([](World& world) { populate(world, 3000); });
    twins.run(kernels::replace, 100u);
    twins.plain.run(kernels::swarm, on_cpu, 40u);
    driver.calls_until_failure = calls;
    try {
      twins.mixed.run(kernels::swarm, on_gpu, 40u);
    } catch (const throng::Error& error) {
      ASSERT_EQ(error.code(), ErrorCode::out_of_memory) << error.what();
      // Either the run was refused whole, or its commands are waiting.
      twins.mixed.sync();
      if (twins.mixed.size() == 3000) twins.mixed.run(kernels::swarm, on_gpu, 40u);
    }
    const bool failed = !std::exchange(driver.calls_until_failure, std::nullopt);
    twins.compare();
    if (!failed || HasFailure()) break;
  }
}

TEST(DevicePathFailures, AnyCallOfTheDriverCanFailInASyncPointThatFollowsAWait) {
  throng::test::FaultDriver driver;
  Context gpu(driver.options());
  for (int calls = 0;; ++calls) {
    SCOPED_TRACE(calls);
    Twins twins(gpu);
    twins.both([](World& world) { populate(world, 100); });
    twins.add("replace", kernels::replace, 100u);
    // By then a sync point uploads nothing, so its first command is a pass.
    constexpr int steady_from = 12;
    twins.mixed.add_system("wait", [&](World& world) {
      gpu.wait();
      if (world.tick() == steady_from) driver.calls_until_failure = calls;
    });
    twins.step(steady_from);
    twins.plain.step();
    (void)twins.mixed.try_step();
    const bool failed = !std::exchange(driver.calls_until_failure, std::nullopt);
    twins.mixed.sync();
    twins.compare();
    if (!failed || HasFailure()) break;
  }
}

TEST(DevicePathFailures, ALostDeviceLeavesTheRowsThatTheCpuLastHad) {
  FaultDriver driver;
  Context gpu(driver.options());
  World world(gpu);
  populate(world, 5000);
  const std::vector<Entity> before = world.select<>();
  for (int tick = 0; tick < 3; ++tick) world.run(kernels::breed, on_gpu, 100u);
  driver.lost = true;
  EXPECT_EQ(world.select<>(), before);
  EXPECT_THAT(world.lost_components(), testing::Contains(world.component<Life>()));
  EXPECT_TRUE(fails([&] { world.run(kernels::breed, on_gpu, 100u); }, ErrorCode::device_lost, {}));
  world.run(kernels::swarm, on_cpu, 2u);
  EXPECT_EQ(world.size(), 15'000u);
  EXPECT_EQ(world.get<Life>(before.back()).seed, 4999u);
}

TEST(DevicePathFailures, WorkThatTheDeviceSkipsIsTakenForItsLoss) {
  FaultDriver driver;
  Context gpu(driver.options());
  World world(gpu);
  populate(world, 100);
  world.run(kernels::replace, on_gpu, 100u);
  gpu.wait();
  driver.skip_next_submission = true;
  EXPECT_EQ(world.size(), 100u);
  EXPECT_THAT(world.lost_components(), testing::Contains(world.component<Life>()));
}

TEST(DevicePathFailures, NeedsNoCoherentMemory) {
  FaultDriver driver;
  driver.non_coherent = true;
  Context gpu(driver.options());
  Twins twins(gpu);
  twins.both([](World& world) { populate(world, 500); });
  twins.add("breed", kernels::breed, 60u);
  twins.add("die", kernels::die, 40u);
  twins.step(6);
  twins.compare();
}

}  // namespace
}  // namespace ecology
