#include "throng/gpu/trace.hpp"

#include <fstream>
#include <latch>
#include <map>
#include <thread>

#include <nlohmann/json.hpp>

#include "throng/ecs/world.hpp"
#include "throng/gpu/vulkan.hpp"

#include "ecs/coherence.hpp"
#include "gpu/gpu.hpp"
#include "interop/coins.hpp"
#include "support/fault_driver.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

using Json = nlohmann::json;
using Milliseconds = std::chrono::milliseconds;
using ::testing::ElementsAre;
using ::testing::Pair;

/// A dispatch's cost grows with its number of workgroups.
Pipeline spinning_pipeline(Context& gpu) {
  const char* const text = R"(#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Word { uint value; };
layout(push_constant) uniform Push { Word word; };
void main() {
  uint x = gl_GlobalInvocationID.x;
  for (uint i = 0u; i < 100u; ++i) x = (x ^ x >> 7) * 2654435761u + i;
  if (x == 0u) word.value = x;
})";
  return {gpu, {.name = "spin", .spirv = shader_compiler(gpu).compile({.text = text})}};
}

class Timing : public ::testing::Test {
 protected:
  explicit Timing(const ContextOptions& options = for_tests()) : gpu(options) {}

  void spin(std::string_view label, std::uint32_t groups = 1) {
    const DeviceAddress address = word.address();
    pipeline.dispatch(
        {.groups = groups, .push = bytes_of(address), .uses = std::array{word.use(Access::write)}, .label = label});
  }

  void frame(FunctionRef<void()> record) {
    gpu.begin_frame();
    record();
    gpu.end_frame();
  }

  std::vector<std::pair<std::string_view, std::uint32_t>> counts() const {
    std::vector<std::pair<std::string_view, std::uint32_t>> all;
    for (const PassTime& pass : gpu.pass_times()) all.emplace_back(pass.name, pass.count);
    return all;
  }

  /// The spans of one category, from a strict parser.
  std::vector<Json> spans(std::string_view category) const {
    const Json events = Json::parse(std::ifstream(file))["traceEvents"];
    std::vector<Json> found;
    for (const Json& event : events) {
      if (event["ph"] == "X" && event["cat"] == category) found.push_back(event);
    }
    return found;
  }

  std::vector<std::string> names_of(std::string_view category) const {
    std::vector<std::string> names;
    for (const Json& span : spans(category)) names.push_back(span["name"]);
    return names;
  }

  static double begin_of(const Json& span) { return span["ts"]; }
  static double end_of(const Json& span) { return begin_of(span) + span["dur"].get<double>(); }

  ScratchFolder folder;
  std::filesystem::path file = folder.path() / "trace.json";
  Context gpu;
  Buffer word{gpu, {.size = 4}};
  Pipeline pipeline = spinning_pipeline(gpu);
};

struct WithDriver {
  FaultDriver driver;
};

class HeldTiming : protected WithDriver, public Timing {
 protected:
  HeldTiming() : Timing(driver.options()) {}
};

}  // namespace

TEST_F(Timing, PassesAreSummedByLabel) {
  gpu.time_passes(true);
  frame([&] { spin("warming up"); });
  gpu.wait();
  const auto start = std::chrono::steady_clock::now();
  frame([&] {
    spin("light");
    spin("heavy", 20'000);
    spin("light");
    (void)vulkan_commands(gpu, {}, "shadows");
    spin({});
  });
  gpu.wait();
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  ASSERT_THAT(counts(), ElementsAre(Pair("light", 2), Pair("heavy", 1), Pair("shadows", 1), Pair("spin", 1)));
  EXPECT_GT(gpu.pass_times()[0].seconds, 0);
  EXPECT_GT(gpu.pass_times()[1].seconds, gpu.pass_times()[0].seconds);
  EXPECT_LT(gpu.pass_times()[1].seconds, wall.count());
  gpu.time_passes(false);
  EXPECT_THAT(counts(), ElementsAre());
}

TEST_F(HeldTiming, OnlyAWholeFinishedFrameIsShownAndNothingWaits) {
  driver.hold = true;
  gpu.time_passes(true);
  frame([&] { spin("first"); });
  frame([&] {
    spin("second");
    (void)vulkan_hand_over(gpu, {});
    vulkan_take_back(gpu, {});
    spin("second");
  });
  frame([&] { EXPECT_THAT(counts(), ElementsAre()); });
  driver.release(2);
  frame([&] { EXPECT_THAT(counts(), ElementsAre(Pair("first", 1))) << "the second is half done"; });
  driver.release();
  frame([&] { EXPECT_THAT(counts(), ElementsAre()) << "the newest frames were empty"; });
  EXPECT_EQ(gpu.statistics().waits, 0);
}

TEST_F(Timing, AFloodOfPassesAndLabelsCostsOnlyItsOwnFrame) {
  gpu.time_passes(true);
  for (const std::uint32_t passes : {17'000, 10'000, 10'000}) {
    gpu.begin_frame();
    for (std::uint32_t i = 0; i < passes; ++i) (void)vulkan_commands(gpu, {}, std::to_string(i));
    gpu.end_frame();
    gpu.wait();
    ASSERT_EQ(gpu.pass_times().size(), 1025);
    EXPECT_EQ(gpu.pass_times().back().name, "other");
    EXPECT_EQ(gpu.pass_times().back().count, std::min(passes, 16'384u) - 1024);
  }
}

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
  state.storage->for_each_match(std::array{world.component<Coin>()}, {}, [&](detail::ecs::Archetype& archetype) {
    (void)vulkan_commands(gpu, std::array{state.coherence->use(archetype, 1, Access::write)});
    state.coherence->wrote(*archetype.chunks[0], 1, state.clock++);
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
        for (int i = 0; i < 500; ++i) detail::TraceSpan(detail::gpu_of(gpu).tracer, detail::TraceKind::system, "task");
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
  gpu.time_passes(true);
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
