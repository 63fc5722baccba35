#include <algorithm>
#include <map>
#include <random>
#include <ranges>

#include "throng/gpu/buffer.hpp"
#include "throng/mirror/transfer.hpp"

#include "ecs/device_world.hpp"

namespace throng::test {
namespace {

constexpr std::uint32_t places_spirv[] =
#include "places.comp.inc"
    ;

class Coherence : public ::testing::Test, public DeviceWorld {};

TEST_F(Coherence, AColumnGoesUpAtItsFirstUseAndThenOnlyWhatChanged) {
  const std::vector<Entity> entities = spawn_numbered(10'000, B{});
  EXPECT_EQ(gpu.memory().used_bytes, 0);
  add_on_gpu<A>(1);
  EXPECT_EQ(moved(), (WorldStatistics{.bytes_uploaded = 40'000}));
  const std::vector<ColumnInfo> columns = world.archetypes().front().columns;
  EXPECT_GE(columns[0].gpu_bytes, 40'000);
  EXPECT_EQ(columns[0].gpu_ahead, 3);
  EXPECT_EQ(columns[1].gpu_bytes, 0);

  add_on_gpu<A>(1);
  EXPECT_EQ(moved(), WorldStatistics{});
  world.set(entities[5000], A{-7});
  world.spawn(A{100}, B{});
  EXPECT_EQ(world.archetypes().front().columns[0].cpu_ahead, 2);
  add_on_gpu<A>(1);
  EXPECT_EQ(moved(), (WorldStatistics{.bytes_uploaded = 8}));
  EXPECT_EQ(world.get<A>(entities[5000]).value, -6);
  EXPECT_EQ(world.get<A>(entities[5001]).value, 5004);
}

TEST_F(Coherence, AGetBringsBackOnePageOfOneColumn) {
  const std::vector<Entity> entities = spawn_numbered(chunk_rows + 10, B{});
  add_on_gpu<A>(1);
  add_on_gpu<B>(2);
  moved();
  EXPECT_EQ(world.get<A>(entities.back()).value, chunk_rows + 10);
  EXPECT_EQ(world.find<A>(entities[chunk_rows])->value, chunk_rows + 1);
  EXPECT_EQ(moved(), (WorldStatistics{.waits = 1, .bytes_read_back = 40}));
  EXPECT_THAT(world.waits(), ElementsAre(WaitInfo{"get", "A", 1, 40}));
}

TEST_F(Coherence, SetAndPatchNeitherWaitNorHarmWhatIsBesideThem) {
  const Entity first = world.spawn(Pair{1, 2});
  const Entity second = world.spawn(Pair{3, 4});
  const Entity third = world.spawn(Pair{5, 6});
  add_on_gpu<Pair>(10);
  world.set_strict(true);
  world.set(first, Pair{-1, -2});
  world.patch_bytes(second, world.component<Pair>(), 4, bytes_of(-4));
  EXPECT_EQ(world.get<Pair>(first), (Pair{-1, -2}));
  world.set_strict(false);
  EXPECT_EQ(world.get<Pair>(second), (Pair{13, -4}));

  add_on_gpu<Pair>(10);
  world.edit<Pair>(third).first = 0;
  add_on_gpu<Pair>(10);
  EXPECT_EQ(world.get<Pair>(first), (Pair{19, 18}));
  EXPECT_EQ(world.get<Pair>(second), (Pair{33, 16}));
  EXPECT_EQ(world.get<Pair>(third), (Pair{10, 36}));
  EXPECT_THAT(world.waits(), ElementsAre(WaitInfo{"get", "Pair", 2, 48}, WaitInfo{"edit", "Pair", 1, 24}));
}

TEST_F(Coherence, ASystemWaitsOnceForAllThatItTouchesAndForNothingElse) {
  const Entity other = world.spawn(Pair{1, 1});
  const std::vector<Entity> entities = spawn_numbered(100, B{5});
  spawn_numbered(50, Frozen{});
  world.set_resource(Sum{1000});
  add_on_gpu<A>(1);
  add_on_gpu<B>(1);
  add_on_gpu<Pair>(1);
  add_to_resource_on_gpu<Sum>(1000);
  moved();
  world.add_system("mix", [other](const A& a, B& b, Lookup<Pair> pairs, Resource<Sum> sum) {
    b.value += a.value + pairs.get(other).first + sum->value;
  });
  world.step();
  EXPECT_EQ(moved(), (WorldStatistics{.waits = 1, .bytes_read_back = 812}));
  const std::string mix = "system 'mix'";
  EXPECT_THAT(world.waits(), ElementsAre(WaitInfo{mix, "A", 1, 400}, WaitInfo{mix, "B", 1, 400},
                                         WaitInfo{mix, "Pair", 1, 8}, WaitInfo{mix, "Sum", 1, 4}));
  add_on_gpu<B>(1);
  EXPECT_EQ(moved(), (WorldStatistics{.bytes_uploaded = 400}));
  EXPECT_EQ(world.get<B>(entities[7]).value, 6 + 8 + 2 + 2000 + 1);
}

TEST_F(Coherence, AWriteOnTheGpuIsAChangeOfItsOwnChunksOnly) {
  spawn_numbered(chunk_rows + 3);
  std::vector<int> seen_values;
  world.add_system("watch", [&](const A& a, Changed<A>) { seen_values.push_back(a.value); }, {.parallel = false});
  world.step();
  seen_values.clear();
  add_on_gpu<A>(-static_cast<int>(chunk_rows), {}, 1);
  world.step();
  world.step();
  EXPECT_THAT(seen_values, ElementsAre(0, 1, 2));
  EXPECT_EQ(world.statistics().bytes_read_back, 12);
}

TEST_F(Coherence, AWorkerCannotFetchAndIsToldWhatToTake) {
  const Entity entity = world.spawn(A{1}, B{});
  world.set_resource(Sum{});
  add_on_gpu<A>(1);
  add_to_resource_on_gpu<Sum>(1);
  EXPECT_TRUE(fails([&] { world.run([&](B& b) { b.value = world.get<A>(entity).value; }); }, ErrorCode::invalid_state,
                    {"take Lookup<A>"}));
  EXPECT_TRUE(fails([&] { world.run([&](B& b) { b.value = world.resource<Sum>().value; }); }, ErrorCode::invalid_state,
                    {"take Resource<Sum>"}));
  world.add_system("alone", [&](World& all) { all.each([&](B& b) { b.value = all.get<A>(entity).value; }); });
  world.step();
  EXPECT_EQ(world.get<B>(entity).value, 2);
  EXPECT_THAT(world.waits(), ElementsAre(WaitInfo{"system 'alone'", "A", 1, 4}));
}

TEST_F(Coherence, AStrictWorldRefusesToWaitAndLosesNothing) {
  const Entity entity = world.spawn(A{1}, B{});
  world.add_system("copy", [](const A& a, B& b) { b.value = a.value; });
  add_on_gpu<A>(1);
  world.set_strict(true);
  EXPECT_TRUE(fails([&] { world.step(); }, ErrorCode::invalid_state, {"system 'copy'", "A (4 bytes)", "strict"}));
  EXPECT_TRUE(fails([&] { (void)world.save(); }, ErrorCode::invalid_state, {"save", "A (4 bytes)"}));
  EXPECT_EQ(world.statistics().waits, 0);
  world.set_strict(false);
  world.step();
  EXPECT_EQ(world.get<B>(entity).value, 2);
}

TEST_F(Coherence, RowsThatAreAheadMoveOnTheGpuEvenToAnArchetypeThatWasNotThere) {
  const Entity resident = world.spawn(A{-1}, Frozen{});
  const std::vector<Entity> entities = spawn_numbered(3 * chunk_rows);
  add_on_gpu<A>(100'000, world.filter<Without<Frozen>>());
  moved();
  world.set_strict(true);
  for (std::size_t i = 0; i < 1000; ++i) {
    world.destroy(entities[i * 10]);
    world.add(entities[i * 10 + 1], Frozen{});
    world.commands().add(entities[i * 10 + 2], B{});
  }
  world.sync();
  world.trim();
  add_on_gpu<A>(1);
  EXPECT_EQ(moved(), (WorldStatistics{.bytes_uploaded = 4}));
  world.set_strict(false);
  EXPECT_EQ(world.get<A>(resident).value, 0);
  for (std::size_t i = 0; i < entities.size(); ++i) {
    if (i % 10 != 0 || i >= 10'000) {
      ASSERT_EQ(world.get<A>(entities[i]).value, 100'001 + i);
    }
  }
}

TEST_F(Coherence, ManyScatteredDestroysKeepTheOthersValuesAndFreeIdsInTheOrderGiven) {
  const std::vector<Entity> entities = spawn_numbered(3 * chunk_rows);
  add_on_gpu<A>(1);
  std::vector<Entity> doomed(2000);
  for (std::size_t i = 0; i < doomed.size(); ++i) doomed[i] = entities[i * 1237 % chunk_rows * 3];
  world.destroy(doomed);
  for (const Entity entity : doomed | std::views::reverse) ASSERT_EQ(world.spawn(B{}).index, entity.index);
  EXPECT_EQ(world.count<A>(), entities.size() - 2000);
  for (std::size_t i = 0; i < entities.size(); ++i) {
    const A* value = world.find<A>(entities[i]);
    ASSERT_TRUE(value != nullptr ? value->value == static_cast<int>(i + 1) : i % 3 == 0) << i;
  }
}

TEST_F(Coherence, ManyDestroysAtOnceMixWithMovesWritesAndFetchesInAnyOrder) {
  std::vector<Entity> live = spawn_numbered(5 * chunk_rows);
  std::map<Entity, int> expected;
  for (int i = 0; const Entity entity : live) expected[entity] = i++;
  std::mt19937 random(1);
  const auto take_any = [&] {
    std::swap(live[random() % live.size()], live.back());
    const Entity entity = live.back();
    live.pop_back();
    expected.erase(entity);
    return entity;
  };
  for (int step = 0; step < 300; ++step) {
    const Entity some = live[random() % live.size()];
    if (const auto dice = random() % 10; dice < 3) {
      std::vector<Entity> doomed(120);
      std::ranges::generate(doomed, take_any);
      world.destroy(doomed);
    } else if (dice < 5) {
      add_on_gpu<A>(1);
      for (auto& [entity, value] : expected) ++value;
    } else if (dice == 5) {
      world.destroy(take_any());
    } else if (dice == 6) {
      for (int i = 0; i < 300; ++i) {
        const Entity entity = live[random() % live.size()];
        world.set(entity, A{expected[entity] = -step});
      }
    } else if (dice == 7) {
      expected[live.emplace_back(world.spawn(A{step}))] = step;
    } else if (dice == 8) {
      ASSERT_EQ(world.get<A>(some).value, expected[some]) << "step " << step;
    } else {
      world.prefetch<A>();
    }
  }
  EXPECT_EQ(world.size(), expected.size());
  for (const auto& [entity, value] : expected) ASSERT_EQ(world.get<A>(entity).value, value);
}

TEST_F(Coherence, RowsThatAreAheadFillGapsInPagesThatWereFetchedOrWritten) {
  const std::vector<Entity> entities = spawn_numbered(3 * chunk_rows);
  add_on_gpu<A>(1);
  ASSERT_EQ(world.get<A>(entities[0]).value, 1);
  world.set(entities[5], A{-1});
  moved();
  world.destroy(std::span(entities).first(100));
  read_on_gpu<A>();
  EXPECT_EQ(moved(), WorldStatistics{});
  for (int i = 100; i < 3 * static_cast<int>(chunk_rows); ++i) ASSERT_EQ(world.get<A>(entities[i]).value, i + 1);
}

TEST_F(Coherence, AFirstChunkThatGrowsStaysAhead) {
  const Entity first = world.spawn(A{1});
  add_on_gpu<A>(1);
  const std::vector<Entity> later = spawn_numbered(100);
  EXPECT_EQ(world.get<A>(first).value, 2);
  EXPECT_EQ(world.get<A>(later[99]).value, 99);
}

TEST_F(Coherence, AChunkThatEmptiesIsAheadOnNeitherSide) {
  spawn_numbered(10);
  add_on_gpu<A>(1);
  spawn_numbered(10);
  world.destroy_all();
  EXPECT_EQ(world.archetypes().front().columns[0].gpu_ahead, 0);
  EXPECT_EQ(world.archetypes().front().columns[0].cpu_ahead, 0);
  const std::uint64_t layout = coherence().layout();
  world.trim();
  EXPECT_GT(coherence().layout(), layout);
  const Entity entity = world.spawn(A{5});
  add_on_gpu<A>(1);
  EXPECT_EQ(world.get<A>(entity).value, 6);
}

TEST_F(Coherence, AResourceIsCoherentLikeAColumn) {
  world.set_resource(Pair{1, 2});
  add_to_resource_on_gpu<Pair>(10);
  world.edit_resource<Pair>().first = 0;
  add_to_resource_on_gpu<Pair>(10);
  world.run([](Resource<Pair&> pair) { pair->second *= 2; });
  add_to_resource_on_gpu<Pair>(10);
  EXPECT_EQ(world.resource<Pair>(), (Pair{20, 54}));
  EXPECT_EQ(moved(), (WorldStatistics{.waits = 3, .bytes_uploaded = 24, .bytes_read_back = 24}));

  add_to_resource_on_gpu<Pair>(10);
  world.set_resource(Pair{7, 8});
  EXPECT_EQ(world.resource<Pair>(), (Pair{7, 8}));
  add_to_resource_on_gpu<Pair>(10);
  world.prefetch<Pair>();
  world.remove_resource<Pair>();
  EXPECT_FALSE(coherence().any_ahead());
  EXPECT_EQ(moved().waits, 0);
}

TEST_F(Coherence, ASystemWithNoRowsLeavesItsResourceOnTheGpu) {
  world.set_resource(Sum{1});
  add_to_resource_on_gpu<Sum>(1);
  world.run([](const A& a, Resource<Sum&> sum) { sum->value += a.value; });
  EXPECT_EQ(moved().waits, 0);
  EXPECT_EQ(world.resource<Sum>().value, 2);
}

TEST_F(Coherence, AnIndexFetchesItsKeysWhenItIsSearched) {
  const std::vector<Entity> entities = spawn_numbered(10, B{});
  const auto index = world.add_index<A>("by a");
  EXPECT_THAT(listed(index.find(A{3})), ElementsAre(entities[3]));
  add_on_gpu<A>(1);
  add_on_gpu<B>(1);
  world.add(entities[2], Frozen{});
  EXPECT_THAT(world.waits(), IsEmpty());
  EXPECT_THAT(listed(index.find(A{3})), ElementsAre(entities[2]));
  EXPECT_THAT(listed(index.find(A{10})), ElementsAre(entities[9]));
  EXPECT_THAT(world.waits(), ElementsAre(WaitInfo{"index 'by a'", "A", 1, 40}));
}

TEST_F(Coherence, AFinalizerSeesWritesAndGetsOnlyTheRowsThatAreRemoved) {
  const std::vector<Entity> entities = spawn_numbered(1000, B{});
  std::vector<int> removed;
  std::size_t changed = 0;
  world.add_finalizer<A>("watch", [&](const Changes& changes) {
    if (changes.changed<A>()) changed += changes.entities().size();
    for (const Entity entity : changes.entities()) {
      if (changes.removed<A>()) removed.push_back(changes.removed_value<A>(entity).value);
    }
  });
  add_on_gpu<A>(5000);
  world.commands().remove<B>(entities[0]);
  world.sync();
  EXPECT_EQ(changed, 1000);
  EXPECT_EQ(moved().waits, 0);

  world.destroy(entities[1]);
  world.remove<A>(entities[2]);
  world.commands().remove<A>(entities[3]);
  world.commands().remove<A>(entities[4]);
  world.commands().add(entities[4], A{});
  world.commands().destroy(entities[5]);
  world.sync();
  EXPECT_THAT(removed, ::testing::UnorderedElementsAre(5001, 5002, 5003, 5004, 5005));
  EXPECT_EQ(moved().bytes_read_back, 20);
}

TEST_F(Coherence, ARuleFollowsWhatTheGpuWrote) {
  const Entity entity = world.spawn(A{1});
  world.add_rule("double", [](const A& a) { return B{a.value * 2}; });
  world.sync();
  add_on_gpu<A>(20);
  world.sync();
  EXPECT_EQ(world.get<B>(entity).value, 42);
  EXPECT_THAT(world.waits(), ElementsAre(WaitInfo{"rule 'double'", "A", 1, 4}));
}

TEST_F(Coherence, ASnapshotHoldsTheGpusValuesAndALoadReplacesThem) {
  const std::vector<Entity> entities = spawn_numbered(10);
  world.set_resource(Sum{1});
  add_on_gpu<A>(1);
  add_to_resource_on_gpu<Sum>(1);
  const std::vector<std::byte> snapshot = world.save();
  EXPECT_EQ(moved().waits, 1);
  add_on_gpu<A>(100);
  world.prefetch<A>();
  world.destroy(entities[0]);
  world.load(snapshot);
  EXPECT_EQ(world.get<A>(entities[9]).value, 10);
  EXPECT_EQ(world.resource<Sum>().value, 2);
  EXPECT_EQ(moved().waits, 0);
  add_on_gpu<A>(1);
  EXPECT_EQ(world.get<A>(entities[0]).value, 2);
}

TEST_F(Coherence, AComponentThatIsNotDescribedStaysOnTheCpu) {
  world.spawn(Name::of(1));
  EXPECT_TRUE(fails([&] { read_on_gpu<Name>(); }, ErrorCode::invalid_argument, {"Name", "THRONG_FIELDS"}));
}

TEST_F(Coherence, TheEntityTableOnTheGpuFollowsEveryChange) {
  const Pipeline finder(gpu, {.name = "places", .spirv = places_spirv});
  std::vector<Entity> entities = spawn_numbered(100);
  const auto check = [&] {
    std::vector<Entity> asked = entities;
    asked.insert(asked.end(),
                 {Entity{}, Entity{1u << 31, 1}, Entity{65'535, 1}, Entity{3'000'000, 1}, Entity{~0u, ~0u}});
    Buffer buffer(gpu, {.size = asked.size() * sizeof(Entity)});
    upload(buffer, std::as_bytes(std::span(asked)));
    const Use uses[] = {coherence().use_slots(), buffer.use(Access::write)};
    const DeviceAddress push[] = {coherence().slots_address(), buffer.address(), asked.size()};
    finder.dispatch(
        {.groups = static_cast<std::uint32_t>(asked.size() / 64 + 1), .push = bytes_of(push), .uses = uses});
    std::vector<Entity> answers(asked.size());
    read_now(buffer, std::as_writable_bytes(std::span(answers)));
    for (std::size_t i = 0; i < asked.size(); ++i) ASSERT_EQ(answers[i].index, state.storage.place_of(asked[i])) << i;
  };
  check();
  EXPECT_EQ(moved().bookkeeping_bytes, 800);

  world.destroy(entities[3]);
  world.add(entities[4], B{});
  world.add(entities[5], B{});
  entities.push_back(world.spawn(Sum{}));
  entities.push_back(world.commands().spawn(A{}));
  check();
  EXPECT_EQ(moved().bookkeeping_bytes, 6 * 8);

  world.sync();
  std::ranges::copy(spawn_numbered(70'000), std::back_inserter(entities));
  check();
  world.load(world.save());
  world.destroy(entities[6]);
  check();
}

}  // namespace
}  // namespace throng::test
