#include "throng/gpu/trace.hpp"

#include <latch>
#include <map>
#include <thread>

#include "throng/ecs/world.hpp"

#include "ecs/world/world_state.hpp"
#include "gpu/gpu.hpp"
#include "interop/timing.hpp"
#include "support/heap.hpp"

namespace throng::test {

using Json = nlohmann::json;
using Milliseconds = std::chrono::milliseconds;

TEST_F(Timing, ATraceHasEachPassBetweenItsSubmissionAndTheEndOfTheWait) {
  Trace trace(gpu, file);
  for (int i = 0; i < 5; ++i) {
    std::this_thread::sleep_for(Milliseconds(5));
    frame([&] { spin("work", 5000); });
    const detail::TraceSpan span(detail::gpu_of(gpu).tracer, detail::TraceKind::system, "waiting");
    gpu.wait();
  }
  trace.finish();
  const std::vector<Json> passes = spans("pass");
  const std::vector<Json> frames = spans("frame");
  const std::vector<Json> waiting = spans("system");
  ASSERT_EQ(passes.size(), 5);
  ASSERT_EQ(frames.size(), 10);
  for (std::size_t i = 0; i < 5; ++i) {
    EXPECT_EQ(frames[2 * i + 1]["name"], "frame");
    EXPECT_GT(begin_of(frames[2 * i + 1]), 5000.0 * (i + 1)) << "microseconds";
    EXPECT_GT(begin_of(passes[i]), begin_of(frames[2 * i + 1]));
    EXPECT_GT(end_of(passes[i]), begin_of(passes[i]));
    EXPECT_LT(end_of(passes[i]), end_of(waiting[i]));
    EXPECT_NE(passes[i]["tid"], waiting[i]["tid"]);
  }
}

TEST_F(HeldTiming, ATraceHasEachWaitAndTransfer) {
  driver.hold = true;
  Buffer source(gpu, {.size = 4096});
  Trace trace(gpu, file);
  Buffer(gpu, {.size = 4096}).copy_from(source);
  gpu.wait();
  gpu.wait();
  trace.finish();
  EXPECT_EQ(spans("wait").size(), 1);
  EXPECT_EQ(spans("pass").at(0)["name"], "copy");
  EXPECT_EQ(spans("pass").at(0)["args"]["bytes"], 4096);
}

TEST_F(Timing, ATraceHasATablesTransfersWithTheirBytes) {
  Purse purse(gpu);
  gpu.wait();
  Coin answer;
  Reader reader(gpu);
  Trace trace(gpu, file);
  frame([&] {
    for (const int row : {3, 70, 150}) purse.coins.set(purse.rows[row], {0});
    reader.request(purse.coins, purse.rows[0], &answer);
  });
  purse.coins.read_bytes_now(purse.rows[0], 0, writable_bytes_of(answer));
  frame([] {});
  trace.finish();
  ASSERT_THAT(names_of("transfer"), ElementsAre("upload", "read back", "deliver"));
  EXPECT_EQ(spans("transfer")[0]["args"]["bytes"], 12);
  EXPECT_EQ(spans("transfer")[1]["args"]["bytes"], 4);
}

TEST_F(Timing, AWorldWithNoContextTracesItsSystems) {
  World world;
  world.spawn(Coin{});
  world.add_system("nap", [](Coin&) { std::this_thread::sleep_for(Milliseconds(3)); });
  world.add_system("count", [](const Coin&) {});
  world.step();
  Trace trace(world, file);
  world.step();
  trace.finish();
  world.step();
  ASSERT_THAT(names_of("system"), ElementsAre("nap", "count", "sync point"));
  EXPECT_GE(spans("system")[0]["dur"], 3000);
}

TEST_F(HeldTiming, AContextsTraceNamesTheSystemThatWaited) {
  driver.hold = true;
  World world(gpu);
  world.spawn(Coin{});
  world.add_system("count", [](const Coin&) {});
  // As a kernel that writes the column leaves it.
  detail::ecs::WorldState& state = detail::ecs::state_of(world);
  state.storage.for_each_match(std::array{world.component<Coin>()}, {}, [&](detail::ecs::Archetype& archetype) {
    (void)vulkan_commands(gpu, std::array{state.coherence->use(archetype, 1, Access::write)});
    state.coherence->wrote(*archetype.chunks[0], 1, state.storage.clock++);
  });
  Trace trace(gpu, file);
  world.step();
  trace.finish();
  EXPECT_THAT(names_of("wait"), ElementsAre("wait for the device", "system 'count'"));
  EXPECT_THAT(names_of("system"), ElementsAre("count", "sync point"));
}

TEST_F(Timing, AnyNameIsValidJson) {
  const std::string lost = "\uFFFD";
  const std::pair<std::string, std::string> names[] = {
      {"say \"hi\" \\ \n\t\x01", "say \"hi\" \\ \n\t\x01"},
      {std::string("a\0b", 3), std::string("a\0b", 3)},
      {"é 群 🐑 \U0010FFFF", "é 群 🐑 \U0010FFFF"},
      {"cut \xE7\xBE", "cut " + lost + lost},
      {"\xC0\x80 \xE0\x80\x80", lost + lost + " " + lost + lost + lost},
      {"\xED\xA0\x80", lost + lost + lost},
      {"\xF4\x90\x80\x80\xFF", lost + lost + lost + lost + lost}};
  Trace trace(gpu, file);
  for (const auto& name : names) {
    const detail::TraceSpan span(detail::gpu_of(gpu).tracer, detail::TraceKind::system, name.first);
    spin(name.first);
  }
  for (int pair = 0; pair < 1 << 16; ++pair) {
    const char name[] = {static_cast<char>(pair >> 8), static_cast<char>(pair), '\x80', '\x80'};
    const detail::TraceSpan span(detail::gpu_of(gpu).tracer, detail::TraceKind::compile, {name, pair % 3 + 2u});
  }
  gpu.wait();
  trace.finish();
  const Json events = Json::parse(std::ifstream(file))["traceEvents"];
  for (const auto& name : names) {
    const auto matches = [&](const Json& event) { return event["name"] == name.second && event["cat"] != "compile"; };
    EXPECT_EQ(std::ranges::count_if(events, matches), 2) << name.second;
  }
}

TEST_F(Timing, ThreadsReportAtOnceOnTracksOfTheirOwn) {
  Trace trace(gpu, file);
  {
    std::latch all_alive(4);
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        all_alive.arrive_and_wait();
        for (int i = 0; i < 500; ++i) {
          const detail::TraceSpan span(detail::gpu_of(gpu).tracer, detail::TraceKind::system, "task");
        }
      });
    }
  }
  trace.finish();
  std::map<int, int> by_track;
  for (const Json& span : spans("system")) ++by_track[span["tid"]];
  EXPECT_THAT(by_track, ElementsAre(Pair(2, 500), Pair(3, 500), Pair(4, 500), Pair(5, 500)));
}

TEST_F(Timing, ATracedFrameAllocatesNothing) {
  const Trace trace(gpu, file);
  gpu.set_pass_timing(true);
  const auto frames = [&] {
    for (int i = 0; i < 100; ++i) {
      frame([&] { spin("a label that is too long for a short string"); });
      gpu.wait();
    }
  };
  frames();
  EXPECT_EQ(count_allocations(frames), 0);
}

TEST_F(HeldTiming, ATracesFailuresAreReportedAndLeaveTheContextWorking) {
  EXPECT_TRUE(
      fails([&] { Trace(gpu, folder.path() / "absent" / "t.json"); }, ErrorCode::io, {"absent/t.json", "No such"}));
  Trace full(gpu, "/dev/full");
  EXPECT_TRUE(fails([&] { Trace(gpu, file); }, ErrorCode::invalid_state, {"/dev/full", "finish that trace"}));
  EXPECT_TRUE(fails([&] { full.finish(); }, ErrorCode::io, {"/dev/full", "No space"}));
  {
    const Trace unfinished(gpu, file);
    full.finish();
    driver.hold = true;
    frame([&] { spin("doomed"); });
    driver.lost = true;
  }
  EXPECT_EQ(spans("frame").size(), 2) << "whole even after device loss";
}

}  // namespace throng::test
