#include "throng/db/database.hpp"

#include "kernel/systems/fixture.hpp"
#include "support/fault_driver.hpp"
#include "support/heap.hpp"
#include "support/lasting_device.hpp"

namespace game {
namespace {

TEST(Kernels, AWorldWithNoContextRunsThemOnTheCpuOnly) {
  World world;
  const Entity entity = world.spawn(Place{}, Pace{{1, 0, 0}});
  EXPECT_TRUE(fails([&] { world.run(kernels::walk, on_gpu, 1); }, ErrorCode::invalid_state, {"walk", "World{gpu}"}));
  world.run(kernels::walk, on_cpu, 2);
  EXPECT_EQ(world.get<Place>(entity).cell.x, 2);
}

TEST_F(OnTheGpu, AfterDeviceLossArraysAndTablesKeepTheirLastCopiesForTheCpu) {
  test::FaultDriver driver;
  Context faulty(driver.options());
  Database db{faulty};
  auto& towns = db.table<Town>("towns");
  World own(faulty);
  SharedArray<std::uint32_t> steps(own, "steps", 2, 10);
  const Entity entity = own.spawn(Health{1}, Home{towns.add({.tax = 3})});
  own.run(kernels::tread, on_gpu, steps);
  own.run(kernels::enrol, on_gpu, towns);

  driver.lost = true;
  own.run(kernels::tread, on_cpu, steps);
  own.run(kernels::pay, on_cpu, towns);
  EXPECT_EQ(steps.get(1), 12u);
  EXPECT_EQ(own.get<Health>(entity).points, -2);
  own.set_strict(true);
  EXPECT_EQ(steps.get(0), 10u);
}

/// Several archetypes, a CPU write that has not gone up, and a kernel with every kind of output.
struct Family {
  explicit Family(Context& gpu) : world(gpu) {
    world.add_reference<Parent>();
    root = world.spawn(Depth{}, Health{1});
    child = world.spawn(Depth{}, Health{2}, Parent{root});
    world.add_system("inherit", kernels::inherit, on_gpu, KernelOptions{.latency = 1});
  }

  /// After a run that may have failed, the next must see all that the CPU wrote, and at most one output lands.
  void expect_whole(bool failed) {
    EXPECT_EQ(world.get<Depth>(child).total, failed ? 0 : 3);
    EXPECT_EQ(world.find_resource<Census>() == nullptr, failed);
    world.remove_system("inherit");
    world.step();
    world.step();
    EXPECT_EQ(world.events<Hit>().size(), failed ? 0u : 2u);
    world.run(kernels::inherit, on_gpu);
    EXPECT_EQ(world.get<Depth>(child).total, 3);
  }

  World world;
  Entity root;
  Entity child;
};

TEST_F(OnTheGpu, ARunThatRunsOutOfHeapHappensWholeOrNotAtAll) {
  for (std::uint64_t nth = 0;; ++nth) {
    Family family(gpu);
    bool failed = false;
    const bool reached = test::fail_allocation(nth, [&] {
      try {
        family.world.run_system("inherit");
      } catch (...) {
        failed = true;
      }
    });
    SCOPED_TRACE(nth);
    family.expect_whole(failed);
    if (!reached || HasFailure()) break;
  }
}

TEST_F(OnTheGpu, ARunThatTheDriverRefusesNamesItsSystemAndHappensWholeOrNotAtAll) {
  const test::LastingDevice device;
  int failures = 0;
  for (int calls = 0;; ++calls) {
    test::FaultDriver driver(device.entry());
    Context faulty(driver.options());
    Family family(faulty);
    driver.calls_until_failure = calls;
    const Result<> result = detail::attempt([&] { family.world.run_system("inherit"); });
    const bool reached = !std::exchange(driver.calls_until_failure, std::nullopt);
    SCOPED_TRACE(calls);
    if (!result) {
      ++failures;
      EXPECT_THAT(result.error().what(), ::testing::StartsWith("system 'inherit'"));
    }
    family.expect_whole(!result);
    if (!reached || HasFailure()) break;
  }
  EXPECT_GT(failures, 0);
}

// The second histogram does not fit the staging ring, so its upload calls the driver.
TEST(Kernels, ARunWithNoRowsReplacesAllItsReductionsOrNone) {
  test::FaultDriver driver;
  Context faulty(driver.options({.staging_bytes = 2048}));
  World world(faulty);
  world.run(kernels::sort_out, on_gpu);
  int failures = 0;
  for (int calls = 0, reached = 1; reached != 0; ++calls) {
    world.step();
    world.set_resource(FewBins{{7}});
    world.set_resource(ManyBins{{7}});
    faulty.wait();
    driver.calls_until_failure = calls;
    const bool ran = static_cast<bool>(detail::attempt([&] { world.run(kernels::sort_out, on_gpu); }));
    reached = std::exchange(driver.calls_until_failure, std::nullopt) ? 0 : 1;
    failures += ran ? 0 : 1;
    ASSERT_EQ(world.resource<FewBins>().bins[0], ran ? 0u : 7u) << calls;
    ASSERT_EQ(world.resource<ManyBins>().bins[0], ran ? 0u : 7u) << calls;
  }
  EXPECT_GT(failures, 2);
}

TEST_F(OnTheGpu, OutputIsReadThroughAnInvalidationAndNotTrustedWithoutItsStamp) {
  test::FaultDriver driver;
  driver.non_coherent = true;
  Context faulty(driver.options());
  World own(faulty);
  own.spawn(Health{3});
  own.run(kernels::report, on_gpu);
  EXPECT_EQ(own.events<Hit>().size(), 3u);
  driver.skip_next_submission = true;
  EXPECT_TRUE(fails([&] { own.run(kernels::report, on_gpu); }, ErrorCode::device_lost, {"report"}));
  EXPECT_EQ(own.events<Hit>().size(), 3u);
}

TEST_P(OnEitherSide, ASteadyTickAllocatesNothing) {
  world.add_reference<Parent>();
  const Entity root = world.spawn(Depth{}, Health{1});
  populate(5000, [&](int) { return Components{Depth{}, Health{1}, Parent{root}, Target{root}, Dice{}}; });
  world.add_system("inherit", kernels::inherit, side);
  world.add_system("take over", kernels::take_over, side);
  const auto tick = [&] {
    gpu.begin_frame();
    world.step();
    world.run(kernels::roll, side);
    world.run(kernels::reap, side);
    gpu.end_frame();
    gpu.wait();
  };
  for (int i = 0; i < 30; ++i) tick();
  EXPECT_EQ(test::count_allocations([&] {
              for (int i = 0; i < 10; ++i) tick();
            }),
            0u);
}

}  // namespace
}  // namespace game
