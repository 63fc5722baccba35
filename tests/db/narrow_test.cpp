#include <array>
#include <cstdint>

#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>

#include "db/fixture.hpp"

namespace throng::test {
namespace {

enum class Order : std::int8_t { flee = -3, hold = 4 };
THRONG_ENUM(Order, flee, hold);

struct Rgb {
  std::uint8_t r, g, b;
};
THRONG_FIELDS(Rgb, r, g, b);

struct Badge {
  std::uint8_t rank;
  bool shown;
  std::uint16_t number;
};
THRONG_FIELDS(Badge, rank, shown, number);

struct Trooper {
  float x;
  std::uint8_t team;
  bool seen;
  std::int16_t hp;
  Badge badge;
  Order order;
  Rgb colours[2];
  glm::i8vec3 facing;
  glm::bvec2 edge;
  std::uint8_t marks[2][3];
  Bool wide;
};
THRONG_FIELDS(Trooper, x, team, seen, hp, badge, order, colours, facing, edge, marks, wide);

struct Census {
  std::uint8_t counts[4];
  RowRun lights;
};
THRONG_FIELDS(Census, counts, lights);

using NarrowTable = DbTest;

}  // namespace

TEST_F(NarrowTable, AccessorsAndStructFunctionsReadAndWriteEachField) {
  auto& troopers = db.table<Trooper>("troopers");
  const Row row = troopers.add({1.5f,
                                200,
                                true,
                                -300,
                                {7, false, 60000},
                                Order::flee,
                                {{1, 2, 3}, {4, 5, 6}},
                                {-1, 2, -3},
                                {false, true},
                                {{1, 2, 3}, {4, 5, 6}},
                                true});
  auto pass = db.compute(troopers, R"(
    Trooper copy = troopers_get(self);
    Trooper_set_marks(copy, 1u, 2u, Trooper_get_marks(copy, 1u, 1u) + 10u);
    Trooper_set_marks(copy, 0u, 3u, 99u);
    Trooper_set_facing(copy, Trooper_get_facing(copy) * 2);
    Badge_set_shown(copy.badge, Badge_get_shown(extra));
    troopers_set(self, copy);
    row.x = float(troopers_get_hp(self)) + float(troopers_get_team(self));
    troopers_set_team(self, troopers_get_team(self) + 57u);
    troopers_set_seen(self, !troopers_get_seen(self));
    troopers_set_hp(self, -30000);
    troopers_set_badge_number(self, troopers_get_badge_number(self) + Badge_get_rank(extra));
    if (troopers_get_order(self) == Order_flee) troopers_set_order(self, Order_hold);
    troopers_set_colours_g(self, 1u, troopers_get_colours_b(self, 0u));
    troopers_set_edge(self, not(troopers_get_edge(self)));
  )",
                         param<Badge>("extra"));
  pass.run(Badge{5, true, 0});
  const Trooper& now = troopers.get(row);
  EXPECT_EQ(now.x, -100);
  EXPECT_EQ(now.team, 1);
  EXPECT_FALSE(now.seen);
  EXPECT_EQ(now.hp, -30000);
  EXPECT_EQ(now.badge.rank, 7);
  EXPECT_TRUE(now.badge.shown);
  EXPECT_EQ(now.badge.number, 60005);
  EXPECT_EQ(now.order, Order::hold);
  EXPECT_EQ(std::vector<int>({now.colours[1].r, now.colours[1].g, now.colours[1].b}), std::vector({4, 3, 6}));
  EXPECT_EQ(now.facing, glm::i8vec3(-2, 4, -6));
  EXPECT_EQ(now.edge, glm::bvec2(true, false));
  EXPECT_EQ(std::vector<int>(now.marks[1], now.marks[1] + 3), std::vector({4, 5, 15}));
  EXPECT_TRUE(now.wide);
}

TEST_F(NarrowTable, WritesOfOneByteFromEitherSideLeaveTheRestOfItsWord) {
  auto& tallies = db.table<Census>("tallies");
  const Row row = tallies.add({});
  add_lights(3);
  auto pass = db.compute(reads(lights),
                         "tallies_set_counts(0u, self.index, tallies_get_counts(0u, self.index) + 1u + self.index);",
                         writes(tallies));
  pass.run();
  tallies.patch(row, field(&Census::counts, 3), 9);
  tallies.patch(row, field(&Census::counts, 1), 20);
  EXPECT_EQ(tallies.get(row, field(&Census::counts, 3)), 9);
  EXPECT_EQ(tallies.memory().gpu_ahead, 1);
  pass.run();
  tallies.patch(row, field(&Census::counts, 0), 7);
  const Census& now = tallies.get(row);
  EXPECT_EQ(std::vector<int>(now.counts, now.counts + 4), std::vector({7, 22, 6, 9}));
}

TEST_F(NarrowTable, RefusesWhatGlslCannotHold) {
  constexpr ErrorCode invalid = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails([&] { db.table("colours", schema_of<Rgb>()); }, invalid, {"'colours'", "3 bytes", "alignas(4)"}));
  EXPECT_TRUE(fails([&] { (void)db.compute(lights, "", param<glm::u8vec4>("tint")); }, invalid, {"u8vec4", "struct"}));
  auto& tallies = db.table<Census>("tallies");
  tallies.own_runs(&Census::lights, lights);
  const Row row = tallies.add({.lights = lights.add_run(2)});
  EXPECT_TRUE(fails([&] { tallies.patch_bytes(row, 8, bytes_of(std::uint8_t{0})); }, invalid, {"whole words"}));
  EXPECT_EQ(lights.size(), 2);
}

}  // namespace throng::test
