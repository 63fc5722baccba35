#include <glm/glm.hpp>
#include <gmock/gmock.h>

#include "throng/gpu/pipeline.hpp"

#include "db/fixture.hpp"

namespace throng::test {
namespace {

using ::testing::ElementsAre;

struct Bag {
  std::array<std::int32_t, 2> slots{};
  friend bool operator==(const Bag&, const Bag&) = default;
};
THRONG_FIELDS(Bag, slots);

struct Shelf {
  std::array<Bag, 3> bags{};
  glm::vec3 size{0};
  glm::mat2 turn{0};
  std::int32_t seen = 0;
  friend bool operator==(const Shelf&, const Shelf&) = default;
};
THRONG_FIELDS(Shelf, bags, size, turn, seen);

class Checks : public DbTest {
 protected:
  static constexpr ErrorCode bad = ErrorCode::out_of_range;

  /// Runs a shader of the user's own on the lights.
  void run_own(const TableGlslOptions& options, const std::string& statements) {
    const std::string source = "#version 460\nlayout(push_constant) uniform P { uvec2 root; };\n" +
                               lights.glsl(options) + "void main() { " + statements + " }";
    Pipeline(gpu, {.spirv = shader_compiler(gpu).compile({.text = source})})
        .dispatch({.groups = 1, .push = bytes_of(lights.address()), .uses = std::array{lights.use(Access::write)}});
  }

  std::vector<Row> rows = add_lights(10);
  Table<Bag>& bags = db.table<Bag>("bags");
  Row bag = bags.insert_at(5, {{1, 2}});
  Row next_bag = bags.insert_at(6, {{3, 4}});
};

TEST_F(Checks, ASearchThatRunsOffTheEndStopsThere) {
  auto& searched = db.table<Bag>("searched");
  searched.add({{1, 2}});
  db.compute(searched, "int i = 0; while (row.slots[i] != 3) ++i; row.slots[0] = i;").run();
  const Result<> waited = gpu.try_wait();
  ASSERT_FALSE(waited);
  // Lavapipe would end the loop by itself, and add a line for that.
  EXPECT_THAT(waited.error().what(), ::testing::MatchesRegex("[^\n]*searched[^\n]*"));
}

}  // namespace

TEST_F(Checks, ADeadOrMissingRowIsAnErrorAndIsNeverWritten) {
  lights.remove(rows[4]);
  const auto index = param<std::uint32_t>("i");
  auto read =
      db.compute(bags, "\n  if (self.index == 6u) row.slots[0] = int(lights_get_radius(i));", reads(lights), index);
  auto write = db.compute(reads(bags), "lights_set(i, Light(vec3(1), 1, vec3(1), 1));", writes(lights), index);
  for (const std::uint32_t place : {4u, 50u, 64u, 1u << 30, UINT32_MAX}) {
    const std::string what = "row " + std::to_string(place) + " of table 'lights'";
    read.run(place);
    EXPECT_TRUE(fails([&] { (void)bags.get(next_bag); }, bad,
                      {"pass over table 'bags' that starts \"if (self.index == 6u)", "at row 6 it read " + what}));
    write.run(place);
    EXPECT_TRUE(fails([&] { db.check(); }, bad, {"wrote " + what, "lights_contains"}));
  }
  EXPECT_EQ(lights.read_now(lights.add_run(1).first), Light{});
  read.run(7);
  EXPECT_EQ(bags.get(next_bag).slots[0], 7);
}

/// Current lavapipe would crash if a shader so much as had a load from such a row's address.
TEST_F(Checks, ATableThatNeverHadARowCanBeAskedAnything) {
  using Long = std::array<std::uint32_t, 20'000>;
  auto& empty = db.table<Long>("empty");
  db.compute(bags, R"(
      uint sum = empty_size() + empty_page_size(3u) + empty_row_at(0u).generation + uint(empty_contains(Row(0u, 1u)));
      for (uint i = empty_first(); i != no_row; i = empty_next(i)) sum += 1u + empty_get(i, 0u);
      row.slots[0] = int(sum + empty_get(0u, 19999u));
      row.slots[1] = int(empty_atomic_add(0u, 19999u, 1u));)",
             writes(empty))
      .run();
  EXPECT_TRUE(fails([&] { db.check(); }, bad, {"read row 0 of table 'empty'"}));
  EXPECT_EQ(bags.get(bag), Bag{});
}

TEST_F(Checks, AStaleOrNullHandleOrRunIsAnError) {
  const RowRun run = lights.add_run(3);
  const RowRun gone = lights.add_run(3);
  lights.remove(gone);
  lights.add_run(3);
  auto read = db.compute(bags, "row.slots[0] = int(lights_get(light).age);", reads(lights), param<Row>("light"));
  auto follow = db.compute(bags, "lights_row_at(run, 3u - back);", reads(lights), param<RowRun>("run"),
                           param<std::uint32_t>("back"));
  const auto check = [&] { db.check(); };
  read.run(gone.first);
  EXPECT_TRUE(fails(check, bad, {"read row 13 of table 'lights' by a Row"}));
  read.run({});
  EXPECT_TRUE(fails(check, bad, {"read row 0", "generation 0"}));
  follow.run(run, 0);
  EXPECT_TRUE(fails(check, bad, {"position 3 of the run of 3 from row 10"}));
  follow.run(gone, 1);
  EXPECT_TRUE(fails(check, bad, {"position 2 of the run of 3 from row 13"}));
  follow.run(run, 1);
  EXPECT_TRUE(detail::attempt(check));
}

TEST_F(Checks, AnAccessorRefusesAnElementPastItsArray) {
  db.compute(lights, "bags_set_slots(5u, 2u, 99);", writes(bags)).run();
  EXPECT_TRUE(fails([&] { bags.pull(); }, bad, {"index 2 of an array of 2 in row 5 of table 'bags'"}));
  EXPECT_EQ(bags.get(next_bag), (Bag{{3, 4}}));
}

TEST_F(Checks, AnIndexPastAnArrayOfTheRowChangesNothing) {
  auto put = db.compute(bags, "if (self.index == 5u) row.slots[at] = 99;", param<int>("at"));
  for (const int at : {2, -1, 1 << 29}) {
    put.run(at);
    EXPECT_TRUE(fails([&] { (void)bags.read_now(next_bag); }, bad,
                      {"table 'bags'", "at row 5 it used index " + std::to_string(at) + " of an array", "of 2"}));
    EXPECT_THAT((std::array{bags.get(bag), bags.get(next_bag)}), ElementsAre(Bag{{1, 2}}, Bag{{3, 4}}));
  }
  put.run(1);
  EXPECT_EQ(bags.get(bag), (Bag{{1, 99}}));
}

TEST_F(Checks, EveryKindOfIndexIsChecked) {
  auto& shelves = db.table<Shelf>("shelves");
  const Shelf before{.bags = {Bag{{1, 2}}, Bag{{3, 4}}, Bag{{5, 6}}}, .size = {7, 8, 9}, .turn = {10, 11, 12, 13}};
  const Row shelf = shelves.add(before);
  const Row neighbour = shelves.add(before);
  const struct {
    const char* statements;
    int count;
    int seen;  // With the last index that is in range.
  } cases[] = {{"row.seen = row.bags[i].slots[i - i];", 3, 5},
               {"row.bags[i - i].slots[i] += 1; row.seen = row.bags[0].slots[1];", 2, 3},
               {"row.seen = atomicAdd(row.bags[i].slots[1], 1);", 3, 6},
               {"row.size[i] = 1.0; row.seen = int(row.size.z);", 3, 1},
               {"row.seen = int((row.size + 1.0)[i]);", 3, 10},
               {"row.seen = int(row.turn[i].y);", 2, 13},
               {"row.seen = bags_get(6u).slots[uint(i)];", 2, 4},
               {"row.seen = given.slots[i];", 2, 21},
               {"bump(row.bags[1].slots[i]); row.seen = row.bags[1].slots[1];", 2, 5},
               {"row.seen = prime(i);", 4, 7},
               {"row.seen = int(i > 0 && (row.bags[i].slots[0] = 8) > 0);", 3, 1}};
  for (const auto& [statements, count, seen] : cases) {
    SCOPED_TRACE(statements);
    auto pass = db.compute(
        shelves, std::string("if (self.index != 0u) return;\n") + statements, reads(bags), param<Bag>("given"),
        param<int>("i"), Helpers{"void bump(inout int n) { ++n; } int prime(int n) { return int[](2, 3, 5, 7)[n]; }"});
    pass.run({{20, 21}}, count - 1);
    EXPECT_EQ(shelves.get(shelf).seen, seen);
    shelves.set(shelf, before);
    pass.run({{20, 21}}, count);
    EXPECT_TRUE(fails([&] { db.check(); }, bad, {"at row 0 it used index " + std::to_string(count)}));
    shelves.patch(shelf, &Shelf::seen, 0);
    EXPECT_EQ(shelves.get(shelf), before);
    EXPECT_EQ(shelves.get(neighbour), before);
  }
}

TEST_F(Checks, AnIndexThatATestKeepsFromUseIsNoError) {
  db.compute(bags, R"(
      int sum = i < 2 ? row.slots[i] : 10;
      if (i < 2 && row.slots[i] > 0) sum = -1;
      if (i >= 2 || row.slots[i] > 0) sum += 10;
      for (int k = 0; k < i && k < row.slots.length(); ++k) sum += row.slots[k];
      row.slots[0] = sum;)",
             param<int>("i"))
      .run(7);
  EXPECT_EQ(bags.get(bag).slots[0], 23);
}

TEST_F(Checks, RunDoesNotWaitAndEveryWayToAValueThrows) {
  auto spoil = db.compute(bags, "row.slots[0] = int(lights_get_radius(77u));", reads(lights));
  const std::uint64_t submissions = gpu.statistics().submissions;
  spoil.run();
  EXPECT_EQ(gpu.statistics().submissions, submissions);
  EXPECT_TRUE(fails([&] { (void)bags.read_now(bag); }, bad, {"row 77"}));
  spoil.run();
  EXPECT_TRUE(fails([&] { bags.each([](Row, const Bag&) { FAIL(); }); }, bad, {"row 77"}));
  spoil.run();
  EXPECT_TRUE(fails([&] { gpu.wait(); }, bad, {"row 77"}));
}

TEST_F(Checks, NoAnswerIsDeliveredBeforeTheError) {
  Bag answer{{-1, -1}};
  Reader reader(gpu);
  db.compute(bags, "row.slots[0] = int(lights_get_radius(77u));", reads(lights)).run();
  reader.request(bags, bag, &answer);
  const auto run_frames = [&] {
    for (int frame = 0; frame < 20; ++frame) {
      gpu.end_frame();
      gpu.begin_frame();
    }
  };
  EXPECT_TRUE(fails(run_frames, bad, {"row 77"}));
  EXPECT_EQ(answer, (Bag{{-1, -1}}));
}

TEST_F(Checks, ACheckedDatabaseThrowsFromTheRunItself) {
  Database checked{gpu, {.checked = true}};
  auto& lamps = checked.table<Light>("lamps");
  lamps.add({});
  auto read = checked.compute(lamps, "row.age = lamps_get_radius(i);", param<std::uint32_t>("i"));
  EXPECT_TRUE(fails([&] { read.run(17); }, bad, {"over table 'lamps'", "read row 17 of table 'lamps'"}));
  EXPECT_TRUE(read.try_run(0));
}

TEST_F(Checks, AShaderOfOnesOwnReportsUnlessAskedNotTo) {
  const std::string statements = "lights_set_age(1u, 1.0 + lights_get_radius(10u));";
  run_own({.address = "root", .access = Access::write, .report = false}, statements);
  EXPECT_EQ(lights.get(rows[1]).age, 1);
  run_own({.address = "root", .access = Access::write}, statements);
  EXPECT_TRUE(fails([&] { (void)lights.get(rows[1]); }, bad, {"a shader", "read row 10 of table 'lights'"}));
}

}  // namespace throng::test
