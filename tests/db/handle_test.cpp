#include <gmock/gmock.h>

#include "db/fixture.hpp"

namespace throng::test {
namespace {

struct Garland {
  std::uint32_t id = 0;
  RowRun bulbs;
};
THRONG_FIELDS(Garland, id, bulbs);

class Handles : public DbTest {
 protected:
  static constexpr ErrorCode stale = ErrorCode::stale_handle;

  Table<Light>& lamps = db.table<Light>("lamps");
};

}  // namespace

TEST_F(Handles, OfAnotherTableAreRefusedByEveryCall) {
  // First as the index's first owners, and then as later ones.
  for (int round = 0; round < 3; ++round) {
    const Row light = lights.add({.radius = 1});
    const Row lamp = lamps.add({.radius = 2});
    ASSERT_EQ(light.index, lamp.index);
    const std::array both{lamp, light};
    EXPECT_FALSE(lamps.contains(light));
    EXPECT_EQ(lamps.find(light), nullptr);
    EXPECT_TRUE(fails([&] { (void)lamps.get(light); }, stale, {"table 'lamps' was given row 0 of table 'lights'"}));
    EXPECT_TRUE(fails([&] { (void)lamps.get(light, &Light::age); }, stale));
    EXPECT_TRUE(fails([&] { (void)lamps.peek(light); }, stale));
    EXPECT_TRUE(fails([&] { (void)lamps.read_now(light); }, stale));
    EXPECT_TRUE(fails([&] { lamps.set(light, {}); }, stale));
    EXPECT_TRUE(fails([&] { lamps.set(both, std::vector<Light>(2)); }, stale));
    EXPECT_TRUE(fails([&] { lamps.patch(light, &Light::radius, 9); }, stale));
    EXPECT_TRUE(fails([&] { lamps.remove(light); }, stale));
    EXPECT_TRUE(fails([&] { lamps.remove(both); }, stale));
    EXPECT_EQ(lamps.read_now(lamp), Light{.radius = 2});
    lights.remove(light);
    lamps.remove(lamp);
    EXPECT_TRUE(fails([&] { (void)lamps.get(lamp); }, stale, {"has been removed"}));
  }
}

TEST_F(Handles, OfAnotherTableAreRefusedByReaders) {
  const Row light = lights.add({.radius = 1});
  const Row lamp = lamps.add({.radius = 2});
  std::array<float, 2> radii{-1, -1};
  Reader reader(gpu);
  reader.request(lamps, lamp, &Light::radius, radii.data());
  EXPECT_TRUE(fails([&] { reader.request(lamps, light, &Light::radius, &radii[1]); }, stale,
                    {"table 'lamps'", "row 0 of another table"}));
  EXPECT_TRUE(fails([&] { reader.request(lamps, std::array{lamp, light}, &Light::radius, radii); }, stale));
  next_frame();
  EXPECT_THAT(radii, ::testing::ElementsAre(2, -1));
}

TEST_F(Handles, OfAnotherTableAreRefusedByShaders) {
  const Row light = lights.add({.radius = 1});
  const Row lamp = lamps.add({.radius = 2});
  db.compute(lights, "row.age = float(lamps_contains(self)) + 2.0 * float(lamps_contains(lamps_row_at(0u)));",
             reads(lamps))
      .run();
  EXPECT_EQ(lights.get(light).age, 2);
  db.compute(lights, "lamps_set_radius(self, 9.0);", writes(lamps)).run();
  EXPECT_TRUE(fails([&] { (void)lamps.get(lamp); }, ErrorCode::out_of_range, {"wrote row 0", "another table's"}));
  EXPECT_EQ(lamps.get(lamp).radius, 2);
}

TEST_F(Handles, ARunOfAnotherTableIsRefusedAndCannotBeOwned) {
  const RowRun of_lights = lights.add_run(3);
  const RowRun of_lamps = lamps.add_run(3);
  EXPECT_FALSE(lamps.contains(of_lights));
  EXPECT_TRUE(fails([&] { (void)lamps.row_at(of_lights, 1); }, stale, {"of table 'lights'"}));
  EXPECT_TRUE(fails([&] { lamps.set(of_lights, std::vector<Light>(3)); }, stale));
  EXPECT_TRUE(fails([&] { lamps.remove(of_lights); }, stale, {"of table 'lights'"}));

  auto& garlands = db.table<Garland>("garlands");
  garlands.own_runs(&Garland::bulbs, lamps);
  const Row garland = garlands.add({.bulbs = of_lamps});
  EXPECT_TRUE(fails([&] { garlands.add({.bulbs = of_lights}); }, stale, {"owns rows of table 'lamps'"}));
  EXPECT_TRUE(fails([&] { garlands.patch(garland, &Garland::bulbs, of_lights); }, stale));
  EXPECT_EQ(garlands.size(), 1);
  EXPECT_EQ(garlands.get(garland).bulbs, of_lamps);
  EXPECT_EQ(lamps.size(), 3);
}

TEST_F(Handles, DifferBetweenDatabasesUnlessTheyAreShared) {
  const Row light = lights.add({});
  Database second(gpu);
  auto& namesake = second.table<Light>("lights");
  namesake.add({});
  EXPECT_TRUE(fails([&] { namesake.remove(light); }, stale, {"another database"}));
  Database twin(gpu, {.shared_handles = true});
  EXPECT_EQ(twin.table<Light>("lights").add({}), light);
}

TEST_F(Handles, DependOnTheTablesNameAndHistoryAlone) {
  const Row lamp = lamps.add({});
  Context other(for_tests());
  for (int round = 0; round < 2; ++round) EXPECT_EQ(Database(other).table<Light>("lamps").add({}), lamp);
  // Worked out apart from the library. Stored rows depend on it.
  EXPECT_EQ(lamp, (Row{0, 0x8710D7AF}));
}

TEST_F(Handles, OfSnapshotFormat1ReachTheRowsOfATableRebuiltInTheSameOrder) {
  const auto rows = add_lights(4);
  lights.remove(rows[1]);
  lights.add({.radius = 7});
  const std::array stored{Row{3, 1}, Row{1, 3}};
  EXPECT_EQ(lights.get(stored[0]).radius, 3);
  EXPECT_EQ(lights.get(stored[1]).radius, 7);
  EXPECT_FALSE(lights.contains(Row{1, 1}) || lights.contains(Row{3, 3}) || lights.contains(Row{1, 2}));

  const Row lamp = lamps.add({});
  db.compute(lamps, "row.age = lights_get_radius(Row(1u, 3u)) + float(lights_contains(Row(1u, 1u)));", reads(lights))
      .run();
  EXPECT_EQ(lamps.get(lamp).age, 7);
  std::array<float, 2> radii{};
  Reader reader(gpu);
  reader.request(lights, stored, &Light::radius, radii);
  next_frame();
  EXPECT_THAT(radii, ::testing::ElementsAre(3, 7));
}

}  // namespace throng::test
