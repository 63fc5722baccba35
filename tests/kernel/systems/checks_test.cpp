// What throws on the CPU is thrown for the GPU before any value that follows from it is handed out.

#include "throng/kernel/glsl_kernel.hpp"
#include "throng/mirror/reader.hpp"

#include "habits.kernels.hpp"
#include "kernel/systems/fixture.hpp"

namespace game {
namespace {

TEST_F(OnTheGpu, ABadAccessNamesItsSystemItsEntityAndTheValueAndItsRowIsLeftAlone) {
  world.add_reference<Parent>();
  const Entity bare = world.spawn(Wind{});
  const Entity scout = world.spawn(Depth{5}, Target{bare}, Parent{bare}, Place{}, Health{2000}, Script{});
  const SharedArray<Flow> flow(world, "flow", 10);
  const auto expect_fault = [&](ErrorCode code, std::string_view system, std::string_view words, const auto& run) {
    run();
    EXPECT_TRUE(fails([&] { gpu.wait(); }, code, {system, "at entity 1:1", words}));
    EXPECT_EQ(world.get<Depth>(scout).total, 5);
  };
  using enum ErrorCode;
  expect_fault(not_found, "scout_blindly", "Health of entity 0:1", [&] { world.run(kernels::scout_blindly, on_gpu); });
  expect_fault(out_of_range, "drift", "index 2000", [&] { world.run(kernels::drift, on_gpu, flow); });
  expect_fault(out_of_range, "sort_out", "bin 2000", [&] { world.run(kernels::sort_out, on_gpu); });
  expect_fault(out_of_range, "rewrite", "index 2000", [&] { world.run(kernels::rewrite, on_gpu); });
  expect_fault(not_found, "charge", "no Shield", [&] { world.run(habits::kernels::charge, on_gpu); });
  expect_fault(not_found, "ask_blindly", "no Health", [&] { world.run(habits::kernels::ask_blindly, on_gpu); });
  expect_fault(not_found, "climb_blindly", "no Depth", [&] { world.run(habits::kernels::climb_blindly, on_gpu); });
  const GlslKernel<Depth&, Optional<Shield>> raw(
      {"raw", {"depth", "shield"}, "", "depth.total = throng_get(shield).charge;"});
  expect_fault(not_found, "raw", "no Shield", [&] { world.run(raw, on_gpu); });
  const GlslKernel<Depth&, const Health&> wild(
      {"wild", {"depth", "health"}, "shared int few[4];", "few[health.points] = 1; depth.total = few[0];"});
  expect_fault(out_of_range, "wild", "index 2000", [&] { world.run(wild, on_gpu); });
  world.set(scout, Target{{7, 9}});
  expect_fault(stale_handle, "scout_blindly", "entity 7:9", [&] { world.run(kernels::scout_blindly, on_gpu); });

  world.add(scout, Target{scout}, Shield{3});
  world.run(kernels::scout_blindly, on_gpu);
  EXPECT_EQ(world.get<Depth>(scout).total, 2000);
  world.run(habits::kernels::charge, on_gpu);
  EXPECT_EQ(world.get<Shield>(scout).charge, 4);
}

TEST_P(OnEitherSide, ABadAccessNamesTheEntityOfItsOwnRow) {
  world.add_reference<Parent>();
  const Entity fit = world.spawn(Health{}, Depth{}, Target{}, Place{}, Frozen{});
  world.set(fit, Target{fit});
  // Entity 8000 is in the middle of a later chunk.
  const auto entities = populate(8999, [&](int i) {
    return Components{Health{i == 7999 ? 2000 : 0}, Depth{}, Target{i == 7999 ? Entity{} : fit}, Place{}};
  });
  const SharedArray<Flow> flow(world, "flow", 10);
  const auto expect_named = [&](ErrorCode code, std::string_view start, const auto& run) {
    EXPECT_TRUE(fails([&] { run(), gpu.wait(); }, code, {start}));
  };
  using enum ErrorCode;
  expect_named(stale_handle, "scout_blindly': at entity 8000:1, ", [&] { world.run(kernels::scout_blindly, side); });
  expect_named(out_of_range, "sort_out': at entity 8000:1, ", [&] { world.run(kernels::sort_out, side); });
  expect_named(out_of_range, "drift': at entity 8000:1, ", [&] { world.run(kernels::drift, side, flow); });
}

TEST_P(OnEitherSide, ABadAccessInUpOrderNamesTheEntityOfItsOwnRow) {
  world.add_reference<Parent>();
  const Entity root = world.spawn(Wind{});
  const Entity leaf = world.spawn(Depth{}, Parent{});
  const Entity orphan = world.spawn(Depth{}, Parent{root});  // The second row, and the first to run.
  world.set(leaf, Parent{orphan});
  EXPECT_TRUE(fails([&] { world.run(habits::kernels::climb_blindly, side), gpu.wait(); }, ErrorCode::not_found,
                    {"at entity 2:1, there is no Depth"}));
}

TEST_F(OnTheGpu, ARowIsNamedByItsNumberOnlyIfRowsHaveMovedAndTheKernelTakesNoEntity) {
  const auto entities = populate(9000, [](int i) { return Components{Health{i == 8000 ? 2000 : 0}, Depth{}}; });
  world.run(kernels::sort_out, on_gpu);
  EXPECT_TRUE(fails([&] { gpu.wait(); }, ErrorCode::out_of_range, {"at entity 8000:1"}));
  world.run(kernels::sort_out, on_gpu);
  world.destroy(entities[0]);
  EXPECT_TRUE(fails([&] { gpu.wait(); }, ErrorCode::out_of_range, {"at row 8000"}));

  const GlslKernel<Entity, const Health&, Histogram<ManyBins>> named(
      {"named", {"self", "health", "bins"}, "", "throng_add(bins, uint(health.points));"});
  world.run(named, on_gpu);
  world.destroy(entities[8000]);
  EXPECT_TRUE(fails([&] { gpu.wait(); }, ErrorCode::out_of_range, {"at entity 8000:1"}));
}

TEST_F(OnTheGpu, ASearchThatRunsOffTheEndStopsThere) {
  SharedArray<Flow> flow(world, "flow", 10);
  flow.set(7, Flow{.drag = 5});
  const Entity finds = world.spawn(Depth{5});
  world.spawn(Depth{6});
  world.run(habits::kernels::search, on_gpu, flow);
  const Result<> waited = gpu.try_wait();
  ASSERT_FALSE(waited);
  // Lavapipe would end the loop by itself, and add a line for that.
  EXPECT_THAT(waited.error().what(), ::testing::MatchesRegex("[^\n]*index 10, past the end[^\n]*"));
  EXPECT_EQ(world.get<Depth>(finds).total, 7);
}

TEST_F(OnTheGpu, EveryWayToAValueThrowsInstead) {
  Context own(test::for_tests());
  World faulty(own);
  const Entity scout = faulty.spawn(Depth{5}, Target{}, Health{});
  Depth answer{-1};
  Reader reader(own);
  const auto by_frames = [&] {
    own.begin_frame();
    reader.request(faulty.values<Depth>(), scout, &answer);
    own.end_frame();
    while (answer.total == -1) own.begin_frame(), own.end_frame();
  };
  const std::function<void()> ways[] = {
      [&] { (void)faulty.get<Depth>(scout); },
      [&] { faulty.each([](const Depth& /*depth*/) { FAIL(); }); },
      [&] { faulty.run([](const Depth& /*depth*/) { FAIL(); }); },
      [&] { (void)faulty.hash(); },
      [&] { (void)faulty.save(); },
      [&] { faulty.prefetch<Depth>(), (void)faulty.get<Depth>(scout); },
      [&] { faulty.run(kernels::survey, on_gpu), (void)faulty.events<Census>(); },
      [&] { faulty.run(kernels::survey, on_gpu), (void)faulty.resource<Census>(); },
      [&] { faulty.spawn(Rank::low), faulty.run(kernels::promote, on_gpu), (void)faulty.size(); },
      by_frames};
  for (const auto& way : ways) {
    faulty.run(kernels::scout_blindly, on_gpu);
    EXPECT_TRUE(fails(way, ErrorCode::stale_handle, {"scout_blindly"})) << &way - ways;
  }
  EXPECT_EQ(answer.total, -1);
}

TEST_P(OnEitherSide, ARunWithABadAccessPutsOutNothingAndTheOthersCommandsAreApplied) {
  const Entity victim = world.spawn(Health{7});
  const Entity doomed = world.spawn(Health{0});
  world.spawn(Target{victim});
  world.spawn(Target{});
  world.add_system("strike", habits::kernels::strike, side);
  world.add_system("reap", kernels::reap, side);
  EXPECT_TRUE(fails([&] { world.step(), (void)world.size(); }, ErrorCode::stale_handle, {"system 'strike'"}));
  EXPECT_EQ(world.get<Health>(victim).points, 7);
  EXPECT_FALSE(world.has<Frozen>(victim) || world.contains(doomed));
  EXPECT_THAT(world.events<Hit>(), IsEmpty());
}

TEST_F(OnTheGpu, AFaultIsNotHiddenByAnotherFailureOfTheSameStep) {
  world.spawn(Target{});
  world.add_system("strike", habits::kernels::strike, on_gpu);
  // The CPU's command makes the sync point wait.
  world.commands().spawn();
  world.add_system("throw", [](World& /*all*/) { throw std::runtime_error("no"); });
  EXPECT_TRUE(fails([&] { world.step(); }, ErrorCode::system_failed, {"system 'throw'", "system 'strike'"}));
}

TEST_F(OnTheGpu, FaultsAreBlamedOnTheirOwnSystemsAlsoOnceThoseAreRemoved) {
  const Entity victim = world.spawn(Health{7});
  world.spawn(Depth{}, Target{}, Frozen{});
  const Entity careful = world.spawn(Depth{}, Target{victim});
  for (const char* name : {"careless", "reckless"})
    world.add_system(name, kernels::scout_blindly, on_gpu, KernelOptions{.filter = world.filter<Frozen>()});
  world.add_system("careful", kernels::scout_blindly, on_gpu, KernelOptions{.filter = world.filter<Without<Frozen>>()});
  world.step();
  world.remove_system("careless");
  const Result<> waited = gpu.try_wait();
  ASSERT_FALSE(waited);
  using ::testing::HasSubstr;
  EXPECT_THAT(waited.error().what(), ::testing::AllOf(HasSubstr("system 'careless'"), HasSubstr("system 'reckless'"),
                                                      ::testing::Not(HasSubstr("careful"))));
  EXPECT_EQ(world.get<Depth>(careful).total, 7);
}

// Some drivers load from an address that all invocations share before they test the `if` round it.
TEST_F(OnTheGpu, AGuardedReadOfWhatAllRowsNameIsNoFault) {
  world.spawn(Health{3});
  const SharedArray<Flow> flow(world, "flow", 10);
  for (const Entity nobody : {Entity{}, Entity{1u << 30, 1}}) {
    world.run(habits::kernels::peek, on_gpu, flow, nobody, 1u << 30);
    EXPECT_EQ(world.resource<Census>().points, -1);
  }
}

}  // namespace
}  // namespace game
