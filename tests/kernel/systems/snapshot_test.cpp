#include <optional>
#include <set>

#include "throng/db/database.hpp"

#include "ecs/snapshot/container.hpp"
#include "kernel/systems/fixture.hpp"
#include "support/fault_driver.hpp"

namespace game {
namespace {

namespace later {
struct Town {
  std::array<std::uint32_t, 3000> history{7};  // So that its pages have fewer rows.
  std::uint32_t citizens = 0;
};
THRONG_FIELDS(Town, history, citizens);
struct Flow {
  std::int32_t friction = 0;
  std::int32_t depth = 0;
};
THRONG_FIELDS(Flow, friction, depth);
}  // namespace later

struct District {
  RowRun towns;
};
THRONG_FIELDS(District, towns);

/// A game as one process has it.
struct Realm {
  explicit Realm(Context& gpu) : world(gpu), database(gpu) {}
  Table<Town>& towns() { return database.table<Town>("towns"); }

  /// Three of 9,000 towns have a citizen each. The table has holes, a run, and a page that has emptied.
  void settle() {
    std::vector<Row> rows(9000);
    for (Row& row : rows) row = towns().add({.tax = 1});
    for (const std::size_t i : {0u, 2u, 8999u}) world.spawn(Health{1}, Home{rows[i]});
    towns().remove(rows[1]);
    towns().remove(std::span(rows).subspan(4096, 4096));
    run = towns().add_run(1);
    capital = rows[8999];
    gone = rows[5000];
  }

  World world;
  Database database;
  Row capital, gone;
  RowRun run;
};

class Saves : public OnEitherSide {};
INSTANTIATE_TEST_SUITE_P(Sides, Saves, ::testing::Values(on_cpu, on_gpu));

}  // namespace

TEST_P(Saves, RollAnArrayBack) {
  SharedArray<std::uint32_t> steps(world, "steps", 300'000, 1);
  world.spawn(Health{299'999});
  world.run(kernels::tread, side, steps);
  const std::vector<std::byte> saved = world.save();
  const std::uint64_t hash = world.hash();
  world.run(kernels::tread, side, steps);
  EXPECT_NE(world.hash(), hash);
  world.run(kernels::tread, side, steps);
  steps.set(0, 50);
  world.load(saved);
  world.set_strict(true);
  EXPECT_EQ(std::pair(steps.get(0), steps.get(299'999)), std::pair(1u, 3u));
  EXPECT_EQ(world.hash(), hash);
  world.set_strict(false);
  world.run(kernels::tread, side, steps);
  EXPECT_EQ(steps.get(299'999), 5u);
}

TEST_F(OnTheGpu, AnArrayThatIsMadeAfterALoadHasItsSavedValues) {
  SharedArray<Flow> flow(world, "flow", 2, {{1, 2, 3}, 4});
  World loaded;
  loaded.load(world.save());
  EXPECT_EQ(loaded.hash(), world.hash());
  World passed_on;
  passed_on.load(loaded.save(), {.rename = {{"Flow.drag", "friction"}}, .drop = {"Flow.push"}});
  EXPECT_TRUE(fails([&] { SharedArray<Flow>(loaded, "flow", 3); }, ErrorCode::unsupported, {"2 elements"}));
  EXPECT_TRUE(fails([&] { SharedArray<later::Flow>(loaded, "flow", 2); }, ErrorCode::unsupported, {"Flow.push"}));
  const SharedArray<Flow> same(loaded, "flow", 2);
  EXPECT_EQ(same.get(1).drag, 4);
  EXPECT_EQ(loaded.hash(), world.hash());
  const SharedArray<later::Flow> migrated(passed_on, "flow", 2, {0, 6});
  EXPECT_EQ(std::pair(migrated.get(1).friction, migrated.get(1).depth), std::pair(4, 6));
}

TEST_F(OnTheGpu, AnArrayThatASnapshotCannotRestoreIsNeverSilentlyKept) {
  world.spawn(Health{0});
  const std::vector<std::byte> without = world.save();
  SharedArray<std::uint32_t> steps(world, "steps", 1, 5);
  world.load(without);
  world.run(kernels::tread, on_cpu, steps);
  EXPECT_TRUE(fails([&] { world.load(without); }, ErrorCode::unsupported, {R"({.keep = {"array 'steps'"}})"}));
  world.load(without, {.keep = {"array 'steps'"}});
  EXPECT_EQ(steps.get(0), 7u);

  World renamed;
  renamed.load(world.save());
  SharedArray<std::uint32_t> paces(renamed, "paces", 1);
  EXPECT_TRUE(fails([&] { renamed.run(kernels::tread, on_cpu, paces); }, ErrorCode::unsupported, {"array 'steps'"}));
  EXPECT_TRUE(fails([&] { renamed.load(world.save()); }, ErrorCode::unsupported, {"array 'steps'", "array 'paces'"}));
  renamed.load(world.save(), {.rename = {{"array 'steps'", "array 'paces'"}}});
  EXPECT_EQ(paces.get(0), 7u);
  const SharedArray<std::uint32_t> twin(world, "steps", 1);
  EXPECT_TRUE(fails([&] { (void)world.save(); }, ErrorCode::unsupported, {"array 'steps' twice"}));
}

TEST_P(Saves, ATableGoesOnAsTheOriginalHoweverTheProgramIsSetUp) {
  Realm original(gpu);
  original.settle();
  original.world.run(kernels::enrol, side, original.towns());
  const std::vector<std::byte> saved = original.world.save();
  const std::uint64_t saved_hash = original.world.hash();
  const auto go_on = [&](Realm& realm) {
    realm.world.run(kernels::enrol, side, realm.towns());
    EXPECT_EQ(realm.towns().get(original.capital).people, 2u);
    EXPECT_TRUE(realm.towns().contains(original.run) && !realm.towns().contains(original.gone));
    const std::vector<Row> added{realm.towns().add({}), realm.towns().add_run(5000).first, realm.towns().add({})};
    EXPECT_EQ(added[0].index, 4096u);
    realm.towns().remove(original.run);
    return std::pair(added, realm.world.hash());
  };
  const auto expected = go_on(original);
  original.world.load(saved);
  EXPECT_EQ(original.world.hash(), saved_hash);
  EXPECT_EQ(go_on(original), expected);

  for (const int set_up_before : {0, 1, 2}) {
    Realm realm(gpu);
    if (set_up_before >= 1) realm.towns().add({.tax = 99});
    if (set_up_before == 2) realm.world.add_system("enrol", kernels::enrol, side, realm.towns());
    realm.world.load(saved);
    EXPECT_EQ(realm.world.hash(), saved_hash);
    if (set_up_before >= 1) {
      EXPECT_EQ(realm.towns().get(original.capital).people, 1u);
    }
    realm.towns();
    EXPECT_EQ(go_on(realm), expected);
  }
}

TEST_F(OnTheGpu, ATableIsMigratedAndAFailedLoadLeavesItAlone) {
  Realm original(gpu);
  original.settle();
  original.world.run(kernels::enrol, on_gpu, original.towns());
  original.world.set_resource(Flow{});
  Database database(gpu);
  Table<later::Town>& towns = database.table<later::Town>("towns");
  const Row own = towns.add({.citizens = 5});
  world.component<later::Flow>();
  LoadOptions options{.rename = {{"Town.people", "citizens"}}, .drop = {"Flow"}};
  EXPECT_TRUE(
      fails([&] { world.load(original.world.save(), options); }, ErrorCode::unsupported, {"table 'towns'.tax"}));
  options.drop = {"Town.tax", "Town.weakest", "Town.strongest", "Town.seen", "Town.unseen"};
  EXPECT_TRUE(fails([&] { world.load(original.world.save(), options); }, ErrorCode::unsupported, {"Flow.push"}));
  EXPECT_EQ(std::pair(towns.size(), towns.get(own).citizens), std::pair(1u, 5u));

  options.drop.emplace_back("Flow");
  world.load(original.world.save(), options);
  EXPECT_EQ(towns.rows(), original.towns().rows());
  EXPECT_EQ(std::pair(towns.get(original.capital).citizens, towns.get(original.capital).history[0]), std::pair(1u, 7u));
  EXPECT_NE(towns.insert_at(original.gone.index, {}), original.gone);
}

TEST_F(OnTheGpu, ATableIsSavedWithThoseWhoseRunsItOwns) {
  Database database(gpu);
  Table<District>& districts = database.table<District>("districts");
  Table<Town>& towns = database.table<Town>("towns");
  save_with(world, districts);
  districts.own_runs_at(0, towns);
  const RowRun run = towns.add_run(3);
  const Row district = districts.add({run});
  const std::vector<std::byte> saved = world.save();
  districts.remove(district);
  ASSERT_EQ(towns.size(), 0u);
  world.load(saved);
  EXPECT_TRUE(towns.contains(run));
  districts.remove(district);
  EXPECT_EQ(towns.size(), 0u);
}

TEST_F(OnTheGpu, ATableThatALoadCannotFindForCertainIsRefused) {
  Realm original(gpu);
  original.settle();
  save_with(original.world, original.towns());
  world.load(original.world.save());
  world.step();
  Realm one(gpu);
  Realm other(gpu);
  one.towns().add({});
  other.towns().add({});
  EXPECT_TRUE(fails([&] { world.run(kernels::pay, on_cpu, one.towns()); }, ErrorCode::invalid_state, {"save_with"}));
  EXPECT_TRUE(fails([&] { one.world.load(original.world.save()); }, ErrorCode::unsupported, {"several", "save_with"}));
  EXPECT_EQ(one.towns().size(), 1u);
}

TEST_F(OnTheGpu, RandomNumbersGoOnAfterALoadInTheMiddleOfATick) {
  const Entity die = world.spawn(Dice{});
  world.run(kernels::roll, on_cpu);
  const std::uint32_t first = world.get<Dice>(die).bits;
  World loaded;
  loaded.load(world.save());
  world.run(kernels::roll, on_cpu);
  loaded.run(kernels::roll, on_cpu);
  EXPECT_NE(loaded.get<Dice>(die).bits, first);
  EXPECT_EQ(loaded.get<Dice>(die).bits, world.get<Dice>(die).bits);
  EXPECT_EQ(loaded.hash(), world.hash());
  loaded.step();
  EXPECT_NE(loaded.hash(), world.hash()) << "only one of them has drawn in this tick";
}

TEST_P(Saves, KeepTheEventsThatHaveLandedAndHowFarTheyWereRead) {
  const Entity first = world.spawn(Health{1});
  world.run(kernels::report, side);
  EXPECT_EQ(hits<Hit>().size(), 1u);
  world.destroy(first);
  const Entity second = world.spawn(Health{2});
  world.run(kernels::report, side);
  const std::vector<std::byte> saved = world.save();
  const std::vector<std::pair<Entity, int>> unread{{second, 0}, {second, 1}};
  EXPECT_EQ(hits<Hit>(), unread);
  world.run(kernels::report, side);
  world.load(saved);
  EXPECT_EQ(hits<Hit>(), unread);
}

TEST_F(OnTheGpu, ADamagedTableIsRefusedOrSound) {
  Database database(gpu);
  Table<Flow>& table = database.table<Flow>("flows", {.page_rows = 64});
  table.add_run(3);
  table.remove(table.insert_at(200, {}));
  save_with(world, table);
  const std::vector<std::byte> good = world.save();
  int refusals = 0;
  for (std::size_t at = detail::ecs::snapshot_header_size; at < good.size(); ++at) {
    std::vector<std::byte> bad = good;
    bad[at] ^= std::byte{0x41};
    detail::ecs::seal_snapshot(bad);
    const std::uint64_t before = world.hash();
    if (!world.try_load(bad)) {
      ++refusals;
      ASSERT_EQ(world.hash(), before);
    }
    ASSERT_EQ(table.rows().size(), table.size());
    ASSERT_TRUE(table.contains(table.add({})));
  }
  EXPECT_GT(refusals, 256);
}

TEST(Arrays, OneThatOutlivesItsWorldSaysSo) {
  std::optional<World> world(std::in_place);
  SharedArray<std::uint32_t> steps(*world, "steps", 1);
  world.reset();
  EXPECT_TRUE(fails([&] { steps.set(0, 1); }, ErrorCode::stale_handle, {"array 'steps'", "has ended"}));
}

TEST(DeviceLoss, ListsTheArraysAndTablesThatWereNewerOnTheGpu) {
  test::FaultDriver driver;
  Context gpu(driver.options());
  Realm realm(gpu);
  World& world = realm.world;
  world.spawn(Health{0}, Home{realm.towns().add({})});
  const SharedArray<std::uint32_t> read(world, "read", 1);
  SharedArray<std::uint32_t> written(world, "written", 1);
  save_with(world, realm.towns());
  const std::vector<std::byte> saved = world.save();
  world.run(kernels::smear, on_gpu, read, written);
  world.run(kernels::enrol, on_gpu, realm.towns());
  driver.lost = true;
  EXPECT_FALSE(gpu.try_wait());
  std::set<std::string> lost;
  for (const ComponentId id : world.lost_components()) lost.insert(world.info(id).name);
  EXPECT_THAT(lost, ElementsAre("array 'written'", "table 'towns'"));
  world.load(saved);
  EXPECT_THAT(world.lost_components(), IsEmpty());
}

}  // namespace game
