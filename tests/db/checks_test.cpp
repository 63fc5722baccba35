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
