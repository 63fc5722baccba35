#include <functional>

#include <gmock/gmock.h>

#include "db/fixture.hpp"

namespace throng::test {
namespace {

struct Bundle {
  std::uint32_t id = 0;
  RowRun parts;
};
THRONG_FIELDS(Bundle, id, parts);

class Coherence : public DbTest {
 protected:
  /// Submissions, and bytes read back.
  using Cost = std::pair<std::uint64_t, std::uint64_t>;

  Cost cost_of(FunctionRef<void()> call) {
    const Statistics before = gpu.statistics();
    call();
    const Statistics spent = gpu.statistics() - before;
    return {spent.submissions, spent.bytes_read_back};
  }

  static constexpr std::uint64_t page_bytes = 64 * sizeof(Light);
  static constexpr Cost nothing{};

  std::vector<Row> rows = add_lights(200);
  Compute<> grow_older = db.compute(lights, "row.age += 5;");
};

}  // namespace

TEST_F(Coherence, EveryReadGivesWhatShadersWrote) {
  grow_older.run();
  EXPECT_EQ(lights.get(rows[70]), (Light{.radius = 70, .age = 5}));
  grow_older.run();
  EXPECT_EQ(lights.get(rows[70], &Light::age), 10);
  grow_older.run();
  EXPECT_EQ(lights.find(rows[70])->age, 15);
  grow_older.run();
  EXPECT_TRUE(std::ranges::equal(lights.get_bytes(rows[70]), bytes_of(Light{.radius = 70, .age = 20})));
  grow_older.run();
  float total = 0;
  lights.each([&](Row /*row*/, const Light& light) { total += light.age; });
  EXPECT_EQ(total, 200 * 25);
}

TEST_F(Coherence, GetEditAndSetLosesNothing) {
  grow_older.run();
  Light light = lights.get(rows[3]);
  light.radius = 9;
  lights.set(rows[3], light);
  grow_older.run();
  EXPECT_EQ(lights.read_now(rows[3]), (Light{.radius = 9, .age = 10}));
}

TEST_F(Coherence, AReadFetchesOnlyWhatItNeeds) {
  grow_older.run();
  EXPECT_EQ(cost_of([&] { (void)lights.get(rows[70]); }), Cost(1, page_bytes));
  EXPECT_EQ(cost_of([&] { (void)lights.get(rows[71]); }), nothing);
  lights.patch(rows[0], &Light::radius, 8);
  lights.set(rows[1], {});
  EXPECT_EQ(cost_of([&] { EXPECT_EQ(lights.get(rows[0], &Light::radius) + lights.get(rows[1]).age, 8); }), nothing);
  EXPECT_EQ(cost_of([&] { lights.each([](Row, const Light&) {}); }), Cost(1, 3 * page_bytes));
  EXPECT_EQ(lights.get(rows[0]), (Light{.radius = 8, .age = 5}));
  db.compute(reads(lights), "").run();
  EXPECT_EQ(cost_of([&] { lights.each([](Row, const Light&) {}); }), nothing);
}

TEST_F(Coherence, PeekNeverWaits) {
  grow_older.run();
  EXPECT_EQ(cost_of([&] { EXPECT_EQ(lights.peek(rows[70]), Light{.radius = 70}); }), nothing);
}

TEST_F(Coherence, EachSeesAPassThatItsVisitorRuns) {
  std::vector<float> ages;
  lights.each([&](Row row, const Light& light) {
    if (row.index >= 3) return;
    ages.push_back(light.age);
    grow_older.run();
  });
  EXPECT_THAT(ages, ::testing::ElementsAre(0, 5, 10));
}

TEST_F(Coherence, ARowTakesWithItTheRunThatAShaderGaveIt) {
  auto& crates = db.table<Bundle>("crates");
  auto& bundles = db.table<Bundle>("bundles");
  crates.own_runs(&Bundle::parts, bundles);
  bundles.own_runs(&Bundle::parts, lights);
  auto give = db.compute(bundles, "row.parts = parts;", param<RowRun>("parts"));
  const std::function<void(RowRun)> ways[] = {
      [&](RowRun bundle) { bundles.remove(bundle); },
      [&](RowRun bundle) { bundles.patch(bundle.first, &Bundle::parts, {}); },
      [&](RowRun bundle) { bundles.set(std::array{bundle.first}, std::array{Bundle{}}); },
      [&](RowRun bundle) { bundles.set(bundle, std::array{Bundle{}}); },
      [&](RowRun /*bundle*/) { bundles.clear(); },
      [&](RowRun bundle) { crates.remove(crates.add({.parts = bundle})); }};
  for (const auto& let_go : ways) {
    const RowRun bundle = bundles.add_run(1);
    give.run(lights.add_run(10));
    EXPECT_EQ(cost_of([&] { bundles.patch(bundle.first, &Bundle::id, 1); }), nothing);
    let_go(bundle);
    ASSERT_EQ(lights.size(), 200) << "way " << &let_go - ways;
    bundles.clear();
  }
}

}  // namespace throng::test
