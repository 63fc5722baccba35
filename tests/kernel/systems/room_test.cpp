// The room that commands and events have on the GPU.

#include "habits.kernels.hpp"
#include "kernel/glsl/output_bound.hpp"
#include "kernel/systems/fixture.hpp"

namespace game {
namespace {

TEST_F(OnTheGpu, OutputThatOutgrowsItsRoomIsWholeAndAllElseHappensOnce) {
  for (const KernelOptions& options : {KernelOptions{}, KernelOptions{.latency = 1, .output_bytes = 16}}) {
    World own(gpu);
    World twin;
    for (World* each : {&own, &twin}) {
      SharedArray<std::uint32_t> bursts(*each, "bursts", 1);
      const Entity last = each->spawn(Health{10});
      each->spawn_many(9999, Health{10});
      each->run(habits::kernels::burst, each == &own ? on_gpu : on_cpu, bursts, options);
      each->step();
      each->step();
      EXPECT_EQ(each->count<Dice>(), 100'000u);
      EXPECT_EQ(each->get<Health>(last).points, 11);
      EXPECT_EQ(bursts.get(0), 10'000u);
      EXPECT_EQ(each->resource<FewBins>().bins[1], 10'000u);
    }
    EXPECT_EQ(own.hash(), twin.hash());
  }
}

TEST_F(OnTheGpu, ARunThatIsMadeAgainReadsWhatItsOwnEarlierLevelsWrote) {
  world.add_reference<Parent>();
  Entity parent = world.spawn(Depth{1});
  for (int depth = 2; depth <= 20; ++depth) parent = world.spawn(Depth{1}, Parent{parent});
  world.run(habits::kernels::pass_down, on_gpu, KernelOptions{.output_bytes = 64});
  EXPECT_EQ(world.get<Depth>(parent).total, 20);
  EXPECT_EQ(world.events<Hit>().size(), 20u * 21 / 2);
}

TEST_F(OnTheGpu, OutputWithAKnownBoundGetsRoomForItWithNoWait) {
  world.spawn_many(10'000, Depth{});
  world.set_strict(true);
  world.run(habits::kernels::call_out, on_gpu, KernelOptions{.output_bytes = 16});
  gpu.wait();
  EXPECT_EQ(world.events<Hit>().size(), 10'000u);
}

TEST_F(OnTheGpu, ARunPastTheLimitIsRefusedAndTakenBack) {
  // An event is 42 words, so this is 1.09 GB.
  const auto entities = populate(6500, [](int) { return Health{1000}; });
  EXPECT_TRUE(fails([&] { world.run(habits::kernels::flood, on_gpu, KernelOptions{.output_bytes = 16}); },
                    ErrorCode::limit_exceeded, {"flood", "1092000000 bytes", "1073741824"}));
  EXPECT_EQ(world.get<Health>(entities[77]).points, 1000);
  EXPECT_THAT(world.events<Script>(), IsEmpty());
}

TEST_F(OnTheGpu, WithoutGrowthNothingWaitsAndEveryFullBufferIsAnErrorThatGivesTheSize) {
  populate(100, [](int) { return Components{Health{0}, Target{}}; });
  const KernelOptions tight{.latency = 1, .output_bytes = 1596, .grow_output = false};
  world.add_system("first", kernels::reap, on_gpu, tight);
  world.add_system("second", kernels::breed, on_gpu, tight);
  world.set_strict(true);
  world.step();
  // A destroy is its row, a heading and an entity.
  EXPECT_TRUE(fails([&] { world.step(); }, ErrorCode::limit_exceeded,
                    {"system 'first'", "tick 0", "1600 bytes", "output_bytes", "system 'second'"}));
  EXPECT_EQ(world.size(), 100u);
}

TEST(OutputBound, CountsEveryBranchAndCallAndGivesUpOnLoops) {
  const std::pair<const char*, std::optional<std::uint64_t>> cases[] = {
      {"void f() {}", 0},
      {"void f() { if (a) throng_destroy(c, e); else throng_send(s, T(1)); }", 101},
      {"void f() { throng_begin_add(c, e), throng_put(c, a), throng_put_Mood(c, b); }", 21},
      {"void g();\n#line 3 \"a for.hpp\"\nvoid f() { g(); g(); }\nvoid g() { throng_send(s, v); }", 200},
      {"void g(int i) { throng_send(s, v); } void g() {} void f() { g(); }", 100},
      {"void f() { for (;;) { if (a) { b(); } } throng_send(s, v); /* while (a) */ throng_send(s, v); }", 200},
      {"void f() { for (;;) a++; do { b(); } while (a); throng_send(s, v); }", 100},
      {"void f() { for (;;) { if (a) { b(); } throng_send(s, v); } }", std::nullopt},
      {"void f() { while (a) if (b) c(); else throng_send(s, v); }", std::nullopt},
      {"void f() { do throng_send(s, v); while (a); }", std::nullopt},
      {"bool g() { throng_send(s, v); } void f() { while (g()) {} }", std::nullopt},
      {"void g(int i) { throng_send(s, v); } void g() { g(1); g(2); } void f() { g(); }", std::nullopt},
      {"#define AGAIN for (;;)\nvoid f() { AGAIN throng_send(s, v); }", std::nullopt}};
  for (const auto& [text, words] : cases)
    EXPECT_EQ(detail::kernel::output_bound(text, "f", {.command = 1, .component = 10, .event = 100}), words) << text;
}

}  // namespace
}  // namespace game
