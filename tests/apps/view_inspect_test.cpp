#include <array>
#include <cstring>
#include <functional>
#include <string>

#include <fmt/core.h>
#include <glm/mat2x2.hpp>
#include <glm/vec3.hpp>
#include <gmock/gmock.h>
#include <imgui.h>
#include <imgui_internal.h>

#include "throng/kernel/glsl_kernel.hpp"
#include "throng/kernel/kernel.hpp"

#include "inspect/fields.hpp"
#include "inspect/statistics_panel.hpp"
#include "inspect/tables_panel.hpp"
#include "inspect/world_panel.hpp"
#include "support/gpu.hpp"

namespace throng::test {

enum class Mood : std::int64_t { glum = -3, calm = 0, merry = 1LL << 40 };
THRONG_ENUM(Mood, glum, calm, merry);

struct Inner {
  float weight = 0;
  std::array<std::int32_t, 2> pair{};
};
THRONG_FIELDS(Inner, weight, pair);

struct Everything {
  std::int32_t small = 0;
  std::uint32_t count = 0;
  std::int64_t wide = 0;
  std::uint64_t huge = 0;
  double fine = 0;
  glm::vec3 vector{0.0f};
  glm::quat turn{0, 0, 0, 0};
  glm::mat2 matrix{0.0f};
  Entity friend_of;
  Inner inner;
};
THRONG_FIELDS(Everything, small, count, wide, huge, fine, vector, turn, matrix, friend_of, inner);

struct Narrow {
  std::int8_t tilt = 0;
  std::uint8_t team = 0;
  std::int16_t hp = 0;
  std::uint16_t gold = 0;
  std::uint8_t rank = 0;
  bool seen = false;
};
THRONG_FIELDS(Narrow, tilt, team, hp, gold, rank, seen);

struct Counter {
  std::uint32_t ticks = 0;
  std::uint32_t step = 0;
};
THRONG_FIELDS(Counter, ticks, step);

struct Tally {
  std::uint32_t ticks = 0;
};
THRONG_FIELDS(Tally, ticks);

struct Leader {
  Entity entity;
};
THRONG_FIELDS(Leader, entity);

namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Dear ImGui with no window: it is given keys and clicks, and tells what text it has drawn.
class Panel {
 public:
  explicit Panel(std::function<void()> content) : content_(std::move(content)) {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {500, 900};
    io.KeyMap[ImGuiKey_Tab] = '\t';
    io.KeyMap[ImGuiKey_Enter] = '\n';
    io.Fonts->Build();
    frame();
  }
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  ~Panel() { ImGui::DestroyContext(context_); }

  std::string frame() {
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoTitleBar);
    ImGui::LogToBuffer(0);
    content_();
    std::string text = context_->LogBuffer.c_str();
    ImGui::LogFinish();
    ImGui::End();
    ImGui::Render();
    return text;
  }

  /// Tabs to the next number, and types over it.
  void type_next(const char* number) {
    hold(ImGui::GetIO().KeysDown['\t']);
    ImGui::GetIO().AddInputCharactersUTF8(number);
    frame();
  }

  void click(ImVec2 at) {
    ImGui::GetIO().MousePos = at;
    frame();
    hold(ImGui::GetIO().MouseDown[0]);
  }

 private:
  void hold(bool& down) {
    down = true;
    frame();
    down = false;
    frame();
    frame();
  }

  ImGuiContext* context_ = ImGui::CreateContext();
  std::function<void()> content_;
};

/// A panel that edits `value`, and passes on to `written` only the bytes that it says have changed.
template <class T>
struct Editing {
  T value{};
  T written{};
  int changes = 0;
  Panel panel{[this] {
    const std::span<std::byte> bytes = writable_bytes_of(value);
    if (const std::optional<ByteRange> range = apps::edit_fields(schema_of<T>(), bytes)) {
      EXPECT_LE(range->size, 8);
      std::memcpy(writable_bytes_of(written).data() + range->offset, bytes.data() + range->offset, range->size);
      ++changes;
    }
  }};
};

class Inspector : public GpuTest {
 protected:
  Inspector() { gpu.begin_frame(); }

  /// Draws in a frame of the context, and adds up the waits that this causes.
  std::function<void()> watched(const std::function<void()>& draw) {
    return [this, draw] {
      const std::uint64_t before = gpu.statistics().waits;
      draw();
      waits += gpu.statistics().waits - before;
      next_frame();
    };
  }

  std::uint64_t waits = 0;
};

}  // namespace

TEST(Fields, EditNarrowNumbersWithoutTouchingTheirNeighbours) {
  Editing<Narrow> editing;
  for (const char* number : {"-100", "200", "-30000", "60000", "1"}) editing.panel.type_next(number);
  EXPECT_EQ(editing.written.tilt, -100);
  EXPECT_EQ(editing.written.team, 200);
  EXPECT_EQ(editing.written.hp, -30000);
  EXPECT_EQ(editing.written.gold, 60000);
  EXPECT_EQ(editing.written.rank, 1);
  EXPECT_FALSE(editing.written.seen);
}

TEST(Fields, ReachEveryNumberOfEveryKindInOrder) {
  Editing<Everything> editing;
  for (const char* number : {"-1",
                             "4000000000",
                             "-9007199254740993",
                             "18446744073709551615",
                             "0.1234567890123",
                             "1",
                             "2",
                             "3",
                             "4",
                             "5",
                             "6",
                             "7",
                             "8",
                             "9",
                             "10",
                             "11",
                             "12",
                             "13",
                             "14.5",
                             "15",
                             "-16"}) {
    editing.panel.type_next(number);
  }
  const Everything& got = editing.written;
  EXPECT_EQ(got.small, -1);
  EXPECT_EQ(got.count, 4000000000U);
  EXPECT_EQ(got.wide, -9007199254740993);
  EXPECT_EQ(got.huge, UINT64_MAX);
  EXPECT_EQ(got.fine, 0.1234567890123);
  EXPECT_EQ(got.vector, glm::vec3(1, 2, 3));
  EXPECT_EQ(got.turn, glm::quat(7, 4, 5, 6));
  EXPECT_EQ(got.matrix, glm::mat2(8, 9, 10, 11));
  EXPECT_EQ(got.friend_of, (Entity{12, 13}));
  EXPECT_EQ(got.inner.weight, 14.5f);
  EXPECT_THAT(got.inner.pair, ::testing::ElementsAre(15, -16));
  EXPECT_EQ(editing.changes, 21);
}

TEST(Fields, RefuseANumberThatIsNotFinite) {
  Editing<float> editing;
  editing.panel.type_next("1e99");
  EXPECT_EQ(editing.changes, 0);
  EXPECT_EQ(editing.value, 0);
}

TEST(Fields, TickABool) {
  Editing<Bool> editing;
  editing.panel.click({160, 18});
  EXPECT_TRUE(editing.written);
}

TEST(Fields, NameAnEnumsValuesAndShowOthersAsNumbers) {
  Editing<Mood> editing;
  EXPECT_THAT(editing.panel.frame(), HasSubstr("calm"));
  editing.panel.click({200, 18});
  editing.panel.click({200, 78});
  EXPECT_EQ(editing.written, Mood::merry);
  editing.value = Mood{77};
  EXPECT_THAT(editing.panel.frame(), HasSubstr("77"));
}

TEST(Fields, FoldALongArrayIntoRanges) {
  Editing<std::array<float, 25'000>> editing;
  editing.panel.click({50, 18});
  const std::string text = editing.panel.frame();
  EXPECT_THAT(text, HasSubstr("[0 to 9999]"));
  EXPECT_THAT(text, HasSubstr("[20000 to 24999]"));
  EXPECT_THAT(text, Not(HasSubstr("[0]")));
}

TEST_F(Inspector, ShowsWhatTheGpuWroteAndPatchesOneWordWithoutWaiting) {
  Database database(gpu);
  auto& counters = database.table<Counter>("counters");
  const Row row = counters.add({.ticks = 7000, .step = 11});
  auto count = database.compute(counters, "row.ticks += row.step;");
  apps::TablesPanel tables(gpu, database);
  Panel panel(watched([&] { tables.draw(); }));
  EXPECT_THAT(panel.frame(), HasSubstr("in step"));

  count.run();
  panel.frame();
  const std::string text = panel.frame();
  EXPECT_THAT(text, HasSubstr("GPU ahead"));
  EXPECT_THAT(text, HasSubstr("7011"));

  const std::uint64_t uploaded = gpu.statistics().bytes_uploaded;
  panel.type_next("");
  panel.type_next("500");
  EXPECT_EQ(gpu.statistics().bytes_uploaded - uploaded, 4);
  count.run();
  EXPECT_EQ(counters.read_now(row).ticks, 7511);

  counters.remove(row);
  EXPECT_THAT(panel.frame(), Not(HasSubstr("ticks")));
  EXPECT_EQ(waits, 0);
}

TEST_F(Inspector, EditsTheChosenEntityAndShowsWhyAnEditIsRefused) {
  World world(gpu);
  world.add_reference<Leader>();
  const Entity first = world.spawn(Counter{.ticks = 1234});
  const Entity second = world.spawn(Leader{first});
  apps::WorldPanel entities(gpu, world);
  Panel panel(watched([&] { entities.draw_entities(); }));
  entities.choose(second);
  panel.frame();
  panel.frame();
  panel.type_next("99");
  EXPECT_THAT(panel.frame(), HasSubstr("99"));
  EXPECT_EQ(world.get<Leader>(second).entity, first);

  world.destroy(second);
  EXPECT_THAT(panel.frame(), Not(HasSubstr("Leader")));
  entities.choose(first);
  panel.frame();
  EXPECT_THAT(panel.frame(), HasSubstr("1234"));
  panel.type_next("42");
  EXPECT_EQ(world.get<Counter>(first).ticks, 42);
  EXPECT_EQ(waits, 0);
}

TEST_F(Inspector, ShowsAResourceThatAKernelReducedWithoutWaiting) {
  World world(gpu);
  world.spawn_many(3, Counter{.ticks = 1111});
  const GlslKernel<const Counter&, Sum<Tally>> add_up(
      {.name = "add up", .parameters = {"counter", "sum"}, .body = "throng_add(sum, Tally(counter.ticks));"});
  world.run(add_up, on_gpu);
  apps::WorldPanel resources(gpu, world);
  Panel panel(watched([&] { resources.draw_resources(); }));
  panel.frame();
  EXPECT_THAT(panel.frame(), ::testing::AllOf(HasSubstr("Tally GPU ahead"), HasSubstr("3333")));
  panel.type_next("5");
  EXPECT_EQ(world.resource<Tally>().ticks, 5);
  EXPECT_EQ(waits, 0);
  EXPECT_EQ(world.statistics().waits, 0);
}

TEST_F(Inspector, CountsBytesEachWayAndTimesPasses) {
  Database database(gpu);
  auto& counters = database.table<Counter>("counters");
  const Row row = counters.add({});
  auto count = database.compute(counters, "row.ticks += 1u;");
  next_frame();
  apps::StatisticsPanel statistics(gpu);
  const std::uint64_t first = gpu.statistics().waits;
  Counter answer;
  Reader reader(gpu);
  counters.patch(row, &Counter::step, 1U);
  count.run();
  reader.request(counters, row, &answer);
  next_frame();
  statistics.record();

  Panel panel([&] { statistics.draw(); });
  EXPECT_THAT(panel.frame(),
              ::testing::AllOf(HasSubstr("Uploaded 4 B"), HasSubstr("Read back 8 B"), HasSubstr("counters")));

  // A blocking read does not count as a wait if the device is done first.
  while (gpu.statistics().waits == first) static_cast<void>(counters.read_now(row));
  statistics.record();
  EXPECT_THAT(panel.frame(), HasSubstr(fmt::format("Waits {} so far", gpu.statistics().waits - first)));
}

}  // namespace throng::test
