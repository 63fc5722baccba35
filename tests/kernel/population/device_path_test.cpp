#include "throng/ecs/ensemble.hpp"

#include "kernel/population/twins.hpp"
#include "support/errors.hpp"

namespace ecology {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<uint> seeds_in(World& world) {
  std::vector<uint> seeds;
  world.each([&](const Life& life) { seeds.push_back(life.seed); });
  return seeds;
}

/// What the world has waited for, end to end.
std::string waits_of(const World& world) {
  std::string all;
  for (const throng::WaitInfo& wait : world.waits()) all += wait.what + "\n";
  return all;
}

TEST(DevicePath, TurnoverNeitherWaitsNorMovesAByte) {
  Twins twins;
  twins.both([](World& world) { populate(world, 10'000); });
  twins.add("age", kernels::age);
  twins.add("replace", kernels::replace, 50u);
  twins.mixed.set_strict(true);
  twins.step(3);
  const throng::WorldStatistics before = twins.mixed.statistics();
  twins.step(20);
  EXPECT_EQ(twins.mixed.statistics() - before, throng::WorldStatistics{});
  EXPECT_TRUE(rows_are_ahead(twins.mixed));
  EXPECT_TRUE(throng::test::fails([&] { (void)twins.mixed.size(); }, throng::ErrorCode::invalid_state,
                                  {"size would wait", "births, deaths and moves"}));
  twins.mixed.set_strict(false);
  twins.compare();
  EXPECT_FALSE(rows_are_ahead(twins.mixed));
}

TEST(DevicePath, FillsGapsFromTheEndAndReusesTheLowestRowsIdFirst) {
  World world(throng::test::shared_context());
  // At this chance a hunter gives all of its commands, which leave its prey in its row, and destroyed.
  std::vector<Entity> prey(6);
  world.spawn_many(prey, std::vector<Life>{{0}, {1}, {2}, {3}, {4}, {5}});
  for (const int doomed : {4, 0, 2, 0}) world.spawn(Life{9}, Prey{prey[doomed]});
  world.run(kernels::hunt, on_gpu, 2048u);
  ASSERT_TRUE(rows_are_ahead(world));
  EXPECT_THAT((world.select<Life, Without<Prey>>()), ElementsAre(prey[3], prey[1], prey[5]));
  for (const int reused : {0, 2, 4}) EXPECT_EQ(world.spawn(), (Entity{prey[reused].index, 2}));
}

TEST(DevicePath, MovesEveryRowAtEachTickWithNoWait) {
  Twins twins;
  twins.both([](World& world) {
    populate(world, 5000);
    populate(world, 700, 5000, Store{}, Sick{});
  });
  twins.add("age", kernels::age);
  twins.add("flip", kernels::flip);
  twins.add("moult", kernels::moult, 60u);
  twins.step(7);
  EXPECT_EQ(waits_of(twins.mixed), "");
  twins.compare();
  EXPECT_EQ(twins.mixed.count<Sick>(), 5000u);
}

TEST(DevicePath, GrowsFromOneEntityAndDiesOutWithNoWait) {
  Twins twins;
  twins.both([](World& world) { populate(world, 1); });
  for (int tick = 0; tick < 14; ++tick) twins.run(kernels::breed, 128u);
  twins.run(kernels::count);
  EXPECT_EQ(waits_of(twins.mixed), "");
  EXPECT_EQ(twins.mixed.resource<Census>().count, twins.plain.size());
  twins.run(kernels::die, 256u);
  twins.run(kernels::breed, 256u);
  twins.run(kernels::count);
  EXPECT_EQ(twins.mixed.resource<Census>().count, 0u);
  twins.compare();
}

TEST(DevicePath, GrowsTenfoldInOneRun) {
  Twins twins;
  twins.both([](World& world) { populate(world, 900); });
  twins.run(kernels::swarm, 9u);
  twins.run(kernels::swarm, 9u);
  EXPECT_TRUE(rows_are_ahead(twins.mixed));
  EXPECT_EQ(twins.mixed.statistics().bytes_read_back, 0u);
  EXPECT_EQ(twins.mixed.size(), 90'000u);
  twins.compare();
}

TEST(DevicePath, AppliesACommandFromEveryRowOfEachRunOfAnEnsemble) {
  throng::Ensemble runs(throng::test::shared_context(), {.count = 2}, [](World& world, const throng::RunPlan&) {
    populate(world, 1000);
    world.add_system("flip", kernels::flip, on_gpu);
  });
  runs.step();
  for (World& world : runs) {
    EXPECT_TRUE(rows_are_ahead(world));
    EXPECT_EQ(world.count<Sick>(), 1000u);
  }
}

TEST(DevicePath, PutsRealEntitiesWhereProvisionalOnesWereStored) {
  Twins twins;
  twins.both([](World& world) { populate(world, 300, 0, Prey{}); });
  twins.run(kernels::adopt, 256u);
  EXPECT_EQ(waits_of(twins.mixed), "");
  World& world = twins.mixed;
  for (const Entity parent : world.select<Prey>()) {
    const uint seed = world.get<Life>(parent).seed;
    const uint child_seed = world.get<Life>(world.get<Prey>(parent).entity).seed;
    EXPECT_TRUE(child_seed == seed * 7 || child_seed * 11 == seed * 7);
  }
  twins.compare();
}

TEST(DevicePath, CatchingUpReadsOnlyWhatChanged) {
  World world(throng::test::shared_context());
  std::vector<Entity> crowd(100'000);
  world.spawn_many(crowd, Life{});
  world.spawn(Life{9}, Prey{crowd[50'000]});
  world.run(kernels::age, on_gpu);
  world.run(kernels::hunt, on_gpu, 2048u);
  const throng::WorldStatistics before = world.statistics();
  EXPECT_FALSE(world.contains(crowd[50'000]));
  const throng::WorldStatistics moved = world.statistics() - before;
  EXPECT_EQ(moved.waits, 1u);
  EXPECT_EQ(moved.bytes_read_back, 0u);
  // One chunk's entities, and the slots round the two entities that changed.
  EXPECT_LE(moved.bookkeeping_bytes, 3 * 4096 * 8 + 4u);
}

TEST(DevicePath, AFloatSumIsTheSameWhetherOrNotTheCpuHasLooked) {
  std::vector<float> sums;
  for (const bool looks : {false, true}) {
    World world(throng::test::shared_context());
    populate(world, 1500);
    populate(world, 900, 1500, Sick{});
    for (int tick = 0; tick < 4; ++tick) {
      world.run(kernels::age, on_gpu);
      world.run(kernels::breed, on_gpu, 30u);
      if (looks) (void)world.size();
    }
    world.run(kernels::weigh, on_gpu);
    sums.push_back(world.resource<Mass>().total);
  }
  EXPECT_EQ(sums[0], sums[1]);
}

TEST(DevicePath, ARunThatFailsGivesNoCommandsAndNamesItsEntity) {
  Context gpu(throng::test::for_tests());
  World world(gpu);
  populate(world, 10);
  world.run(kernels::stumble, on_gpu);
  EXPECT_TRUE(throng::test::fails([&] { (void)world.size(); }, throng::ErrorCode::not_found, {"at entity 7:1"}));
  EXPECT_THAT(seeds_in(world), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
}

TEST(DevicePath, RequestsFollowEntitiesThatTheDeviceMoves) {
  Context gpu(throng::test::for_tests());
  World world(gpu);
  throng::Reader reader(gpu);
  std::vector<Entity> crowd(3);
  world.spawn_many(crowd, std::vector<Life>{{10}, {11}, {12}});
  world.run(kernels::flip, on_gpu);
  gpu.begin_frame();
  Life answer;
  reader.request(world.values<Life>(), crowd[2], &answer);
  world.run(kernels::flip, on_gpu);
  gpu.end_frame();
  gpu.wait();
  gpu.begin_frame();
  EXPECT_EQ(answer.seed, 12u);
  gpu.end_frame();
}

TEST(HostPath, IsTakenByAnArchetypeThatNeedsItAndSaysWhy) {
  Twins twins;
  uint removed = 0;
  twins.both([](World& world) { populate(world, 100, 0, Coat{}); });
  twins.mixed.add_finalizer<Coat>("coats", [&](const throng::Changes& changes) {
    removed += changes.removed<Coat>() ? static_cast<uint>(changes.entities().size()) : 0;
  });
  twins.run(kernels::die, 100u);
  EXPECT_FALSE(rows_are_ahead(twins.mixed));
  EXPECT_EQ(removed, 100 - twins.plain.size());
  EXPECT_THAT(waits_of(twins.mixed), HasSubstr("the CPU applies because Coat has a finalizer"));
  EXPECT_EQ(twins.mixed.archetypes().at(0).host_reason, "Coat has a finalizer");
  twins.compare();
}

TEST(HostPath, IsTakenOnlyWhenACommandIsAimedAtSuchAnArchetype) {
  Twins twins;
  Entity named;
  Entity hunter;
  twins.both([&](World& world) {
    named = world.spawn(Name{});
    hunter = world.spawn(Life{9}, Prey{world.spawn(Life{})});
  });
  twins.run(kernels::hunt, 2048u);
  EXPECT_TRUE(rows_are_ahead(twins.mixed));
  twins.both([&](World& world) { world.set(hunter, Prey{named}); });
  twins.run(kernels::hunt, 2048u);
  EXPECT_FALSE(rows_are_ahead(twins.mixed));
  EXPECT_THAT(twins.mixed.select<>(), ElementsAre(hunter));
}

TEST(HostPath, IsTakenWhileAReferenceCouldLoseItsTarget) {
  World world(throng::test::shared_context());
  world.add_reference<Prey>();
  const Entity holder = world.spawn(Prey{world.spawn(Life{})});
  EXPECT_THAT(world.archetypes().front().host_reason, testing::ContainsRegex("for destroys, since a .*Prey may"));
  world.run(kernels::die, on_gpu, 256u);
  EXPECT_FALSE(world.has<Prey>(holder));
  EXPECT_EQ(world.size(), 1u);
}

TEST(HostPath, ARuleElsewhereMakesNoWait) {
  World world(throng::test::shared_context());
  world.add_rule("mass", [](const Census& census) { return Mass{static_cast<float>(census.count)}; });
  const Entity counted = world.spawn(Census{3});
  populate(world, 100);
  world.add_system("replace", kernels::replace, on_gpu, 100u);
  world.sync();
  for (int tick = 0; tick < 3; ++tick) world.step();
  EXPECT_EQ(waits_of(world), "");
  EXPECT_EQ(world.get<Mass>(counted).total, 3);
}

}  // namespace
}  // namespace ecology
