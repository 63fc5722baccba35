// Grids as users meet them: over a world, from kernels on either side and from plain code.
#include "throng/kernel/grid.hpp"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "throng/ecs/world.hpp"
#include "throng/gpu/buffer.hpp"

#include "grid_kernels.kernels.hpp"
#include "support/errors.hpp"
#include "support/gpu.hpp"
#include "support/heap.hpp"

namespace throng::grid_test {
namespace {

/// Runs tasks in order, and counts how often it is asked to.
struct CountingExecutor final : Executor {
  void run(std::uint32_t count, FunctionRef<void(std::uint32_t)> task) override {
    ++calls;
    for (std::uint32_t i = 0; i < count; ++i) task(i);
  }
  int calls = 0;
};

/// A world of spots on eighths, whose distances are exact.
struct Scene {
  Scene(Context& gpu, std::uint32_t count, int half_side, const WorldOptions& options = {})
      : world(gpu, options), reach(half_side) {
    for (std::uint32_t i = 0; i < count; ++i) spawn();
  }

  float coordinate() { return float(std::uniform_int_distribution(-8 * reach, 8 * reach)(random)) / 8; }
  Spot spot() { return {{coordinate(), coordinate(), coordinate()}}; }
  Entity any() { return entities[random() % entities.size()]; }
  void spawn() {
    entities.push_back(world.spawn(spot(), Seen{}));
    if (random() % 4 == 0) world.add(entities.back(), Hidden{});
  }

  std::map<Entity, vec3> spots(const Filter& filter = {}) {
    std::map<Entity, vec3> all;
    world.each([&](Entity entity, const Spot& at) { all[entity] = at.value; }, {.filter = filter});
    return all;
  }
  std::vector<uint> digests() {
    std::vector<uint> all;
    world.each([&](const Seen& seen) { all.push_back(seen.digest); });
    return all;
  }

  /// Compares what `look` left with brute force, for a hundred entities or so.
  void expect_seen(float radius, const Filter& members = {}, const Filter& lookers = {}) {
    const auto keys = spots(members);
    const auto centres = spots(lookers);
    std::size_t number = 0;
    std::size_t total = 0;
    for (const auto& [entity, centre] : centres) {
      if (number++ % (centres.size() / 100 + 1) != 0) continue;
      Seen expected{};
      for (const auto& [other, key] : keys) {
        const float x = key.x - centre.x, y = key.y - centre.y, z = key.z - centre.z;
        if (x * x + y * y + z * z <= radius * radius) add_seen(expected, other);
      }
      ASSERT_EQ(world.get<Seen>(entity).count, expected.count) << "entity " << entity.index;
      ASSERT_EQ(world.get<Seen>(entity).sum, expected.sum) << "entity " << entity.index;
      total += expected.count;
    }
    EXPECT_GT(total, 0u);
  }

  World world;
  int reach;
  std::mt19937 random{11};
  std::vector<Entity> entities;
};

std::vector<Entity> found_by(const Grid<Spot>& grid, vec3 centre, float radius) {
  std::vector<Entity> found;
  for (const Entity entity : grid.neighbours().within(centre, radius)) found.push_back(entity);
  return found;
}

class GridOnSide : public test::GpuTest, public testing::WithParamInterface<Side> {};
INSTANTIATE_TEST_SUITE_P(Both, GridOnSide, testing::Values(on_cpu, on_gpu),
                         [](const auto& chosen) { return chosen.param == on_cpu ? "Cpu" : "Gpu"; });

TEST(GridLifetime, AGridSearchesAfterItsContextAndIsDestroyedAfterItsWorld) {
  std::optional<Grid<Spot>> grid;
  std::optional<Context> gpu(std::in_place, test::for_tests());
  World world(*gpu);
  gpu.reset();
  const Entity seeker = world.spawn(Spot{vec3(0)}, Seen{});
  for (const float x : {0.5f, 3.0f}) world.spawn(Spot{vec3(x, 0, 0)});
  world.run(kernels::look, on_gpu, grid.emplace(world, GridOptions{.cell_size = 1}), 1.0f);
  EXPECT_EQ(world.get<Seen>(seeker).count, 2u);
}

TEST(GridLimits, ASearchOfAVeryFullCellIsRightOrNamesItsKernel) {
  World world(test::shared_context());
  const Entity seeker = world.spawn(Spot{vec3(0)}, Seen{});
  world.spawn_many(70'000, Spot{vec3(0.25f)});
  const Result<std::uint32_t> count = throng::detail::attempt([&] {
    world.run(kernels::look, on_gpu, Grid<Spot>(world, {.cell_size = 1}), 1.0f);
    return world.get<Seen>(seeker).count;
  });
  if (count) {
    EXPECT_EQ(count.value(), 70'001u);
  } else {
    EXPECT_THAT(count.error().what(), testing::ContainsRegex("look.*65,535"));
  }
}

TEST_P(GridOnSide, FindsWhatBruteForceFinds) {
  Scene scene(gpu, 9000, 8);
  const Grid<Spot> grid(scene.world, {.cell_size = 1});
  for (const float radius : {0.0f, 1.0f, 2.5f}) {
    scene.world.run(kernels::look, GetParam(), grid, radius);
    scene.expect_seen(radius);
  }
}

TEST_P(GridOnSide, SearchesANamedFieldInTwoDimensions) {
  Scene scene(gpu, 0, 10);
  std::map<Entity, vec2> places;
  for (int i = 0; i < 600; ++i) {
    const vec2 place{scene.coordinate(), scene.coordinate()};
    places[scene.world.spawn(Body{1, {50, scene.coordinate()}, place}, Seen{})] = place;
  }
  scene.world.run(kernels::look_flat, GetParam(), Grid<Body>(scene.world, &Body::place, {.cell_size = 3}), 2.0f);
  for (const auto& [entity, centre] : places) {
    Seen expected{};
    for (const auto& [other, place] : places) {
      if (place.x >= centre.x && dot(place - centre, place - centre) <= 4) add_seen(expected, other);
    }
    ASSERT_EQ(scene.world.get<Seen>(entity).sum, expected.sum);
  }
}

TEST_P(GridOnSide, HoldsWhatItsFilterPassesWhoeverSearches) {
  Scene scene(gpu, 2000, 5);
  World& world = scene.world;
  const Filter filters[] = {{}, world.filter<Hidden>(), world.filter<Without<Hidden>>()};
  for (const Filter& members : filters) {
    const Grid<Spot> grid(world, {.cell_size = 1, .filter = members});
    for (const Filter& lookers : filters) {
      world.each([](Seen& seen) { seen = {.count = 9999}; });
      world.run(kernels::look, GetParam(), grid, 1.25f, KernelOptions{.filter = lookers});
      scene.expect_seen(1.25f, members, lookers);
      std::size_t ran = 0;
      world.each([&](const Seen& seen) { ran += seen.count != 9999; });
      EXPECT_EQ(ran, world.count(lookers));
    }
  }
}

TEST_P(GridOnSide, FollowsEachKindOfChange) {
  Scene scene(gpu, 90, 1);
  World& world = scene.world;
  const Filter shown = world.filter<Without<Hidden>>();
  const Grid<Spot> grid(world, {.cell_size = 1, .filter = shown});
  world.add_system("look", kernels::look, GetParam(), grid, 1.5f);
  const auto expect_after = [&](const char* change, auto&& make) {
    SCOPED_TRACE(change);
    world.step();
    make();
    world.step();
    scene.expect_seen(1.5f, shown);
  };
  const auto first = [&] { return world.select(shown).front(); };
  const auto last = [&] { return world.select(shown).back(); };
  const auto saved = world.save();

  expect_after("set", [&] { world.set(first(), scene.spot()); });
  expect_after("load", [&] { world.load(saved); });
  expect_after("edit", [&] { world.edit<Spot>(last()) = scene.spot(); });
  expect_after("load into the same chunks", [&] { world.load(saved); });
  expect_after("spawn", [&] { world.spawn(scene.spot(), Seen{}); });
  expect_after("destroy the last row", [&] { world.destroy(last()); });
  expect_after("destroy the first row", [&] { world.destroy(first()); });
  expect_after("replace the last row", [&] {
    world.destroy(last());
    world.spawn(scene.spot(), Seen{});
  });
  expect_after("leave the filter", [&] { world.add(first(), Hidden{}); });
  expect_after("enter the filter", [&] { world.remove<Hidden>(world.select<Hidden>().front()); });
  expect_after("lose the key", [&] { world.remove<Spot>(first()); });
  expect_after("a new archetype", [&] { world.spawn(scene.spot(), Seen{}, Body{}); });
  expect_after("an emptied archetype", [&] { world.destroy_all(world.filter<Body>()); });
  expect_after("a CPU kernel", [&] { world.run(kernels::stretch, on_cpu); });
  expect_after("a GPU kernel", [&] { world.run(kernels::stretch, on_gpu); });
  expect_after("each", [&] { world.each([](Spot& spot) { spot.value.x /= 4; }); });
  expect_after("trim", [&] { world.trim(); });
}

TEST_P(GridOnSide, ShowsKeysAsTheyWereBeforeTheKernelThatWritesThem) {
  Scene scene(gpu, 300, 2);
  const Grid<Spot> grid(scene.world, {.cell_size = 1});
  std::map<Entity, vec3> expected = scene.spots();
  for (int round = 0; round < 3; ++round) {
    // The first leaves a build that is still right when the second begins.
    if (round == 1) scene.world.run(kernels::look, GetParam(), grid, 1.0f);
    scene.world.run(kernels::jostle, GetParam(), grid);
    const std::map<Entity, vec3> before = expected;
    for (auto& [entity, spot] : expected) {
      vec3 push(0);
      for (const auto& [other, key] : before) push += dot(key - spot, key - spot) <= 1 ? sign(spot - key) : vec3(0);
      spot += sign(push) / 8.0f;
    }
  }
  EXPECT_TRUE(scene.spots() == expected);
}

TEST_P(GridOnSide, FindsNothingOnceItsMembersAreGone) {
  Scene scene(gpu, 100, 1);
  const Grid<Spot> grid(scene.world, {.cell_size = 1, .filter = scene.world.filter<Hidden>()});
  scene.world.run(kernels::look, GetParam(), grid, 9.0f);
  EXPECT_THAT(scene.digests(), testing::Each(testing::Ne(0u)));
  scene.world.destroy_all(scene.world.filter<Hidden>());
  scene.world.run(kernels::look, GetParam(), grid, 9.0f);
  EXPECT_THAT(scene.digests(), testing::AllOf(testing::Each(0u), testing::SizeIs(testing::Gt(50u))));
}

TEST_P(GridOnSide, RunsRowsWhoseKeysAreNotFinite) {
  Scene scene(gpu, 100, 1);
  const Entity nowhere = scene.world.spawn(Spot{vec3(std::numeric_limits<float>::quiet_NaN())}, Seen{.count = 7});
  scene.world.run(kernels::look, GetParam(), Grid<Spot>(scene.world, {.cell_size = 1}), 9.0f);
  EXPECT_EQ(scene.world.get<Seen>(nowhere).count, 0u);
  EXPECT_EQ(scene.world.get<Seen>(scene.any()).count, 100u);
}

TEST_P(GridOnSide, GivesTheSameBitsRunAfterRunWithAnyWorkers) {
  const auto hash_with = [&](std::uint32_t workers) {
    Scene scene(gpu, 10'000, 7, {.executor = make_executor(workers)});
    const Grid<Spot> grid(scene.world, {.cell_size = 1.3f});
    const std::uint64_t start = scene.world.hash();
    for (int round = 0; round < 4; ++round) scene.world.run(kernels::drift, GetParam(), grid);
    EXPECT_NE(scene.world.hash(), start);
    return scene.world.hash();
  };
  const std::uint64_t first = hash_with(0);
  EXPECT_EQ(hash_with(1), first);
  EXPECT_EQ(hash_with(4), first);
}

TEST_P(GridOnSide, MovesAndAllocatesNothingInASteadyFrame) {
  Scene scene(gpu, 5000, 7, {.executor = make_executor(0)});
  const Grid<Spot> grid(scene.world, {.cell_size = 1});
  scene.world.add_system("jostle", kernels::jostle, GetParam(), grid);
  gpu.begin_frame();
  for (int frame = 0; frame < 4; ++frame) {
    scene.world.step();
    next_frame();
  }
  const WorldStatistics before = scene.world.statistics();
  const auto frame_of_work = [&] {
    scene.world.step();
    next_frame();
  };
  EXPECT_EQ(test::count_allocations(frame_of_work), 0u);
  EXPECT_TRUE(scene.world.statistics() == before);
  const Statistics& frame = gpu.frame_statistics();
  EXPECT_EQ(frame.bytes_uploaded + frame.bookkeeping_bytes + frame.bytes_read_back, 0u);
  EXPECT_EQ(frame.dispatches > 1, GetParam() == on_gpu);
}

using GridInWorld = test::GpuTest;

TEST_F(GridInWorld, GivesTheSameOrderOnAnyMixOfSidesUnderChurn) {
  Scene all_cpu(gpu, 6000, 7);
  Scene mixed(gpu, 6000, 7);
  std::mt19937 coin(3);
  for (Scene* scene : {&all_cpu, &mixed}) {
    World& world = scene->world;
    const Grid<Spot> fine(world, {.cell_size = 0.75f});
    const Grid<Spot> hidden(world, {.cell_size = 2, .filter = world.filter<Hidden>()});
    const auto side = [&] { return scene == &mixed && coin() % 4 != 0 ? on_gpu : on_cpu; };
    for (int round = 0; round < 8; ++round) {
      world.run(kernels::jostle, side(), fine);
      for (int change = 0; change < 40; ++change) {
        std::swap(scene->entities[scene->random() % scene->entities.size()], scene->entities.back());
        world.destroy(scene->entities.back());
        scene->entities.pop_back();
        for (int born = 0; born < round % 3; ++born) scene->spawn();
        world.add(scene->any(), Hidden{});
        const Entity moved = scene->any();
        world.set(moved, scene->spot());
      }
    }
    world.run(kernels::look_further, scene == &mixed ? on_gpu : on_cpu, fine, hidden);
  }
  EXPECT_TRUE(mixed.spots() == all_cpu.spots());
  const std::vector<uint> digests = all_cpu.digests();
  EXPECT_TRUE(mixed.digests() == digests);
  EXPECT_LT(std::ranges::count(digests, 0u), 3000);
}

TEST_F(GridInWorld, KeepsEventsInTheOrderOfRowsWhenRowsRunInItsOwn) {
  Scene scene(gpu, 3000, 4);
  World& world = scene.world;
  const Grid<Spot> grid(world, {.cell_size = 1});
  const Filter shown = world.filter<Without<Hidden>>();
  std::vector<std::pair<Entity, Entity>> expected;
  for (const Entity from : world.select(shown)) {
    for (const Entity to : found_by(grid, world.get<Spot>(from).value, 0.5f)) expected.emplace_back(from, to);
  }
  world.set_resource(Seen{});
  world.run(kernels::meet, on_gpu, grid, KernelOptions{.filter = shown});
  std::vector<std::pair<Entity, Entity>> met;
  for (const auto& event : world.events<Meeting>()) met.emplace_back(event.value.from, event.value.to);
  EXPECT_GT(met.size(), 5000u);
  EXPECT_TRUE(met == expected);
  EXPECT_EQ(world.resource<Seen>().count, expected.size());
}

TEST_F(GridInWorld, IsRebuiltOnTheGpuOnlyWhenItsOwnRowsChange) {
  Scene scene(gpu, 500, 3);
  World& world = scene.world;
  const Grid<Spot> grid(world, {.cell_size = 1, .filter = world.filter<Hidden>()});
  const auto rebuilds = [&] {
    gpu.wait();
    const std::uint64_t before = gpu.statistics().dispatches;
    world.run(kernels::look, on_gpu, grid, 1.0f);
    return gpu.statistics().dispatches - before > 4;  // The kernel, and at most a few uploads.
  };
  EXPECT_TRUE(rebuilds());
  EXPECT_FALSE(rebuilds());
  world.set(world.spawn(Spot{}, Seen{}), scene.spot());
  EXPECT_FALSE(rebuilds());
  world.set(world.select<Hidden>().front(), scene.spot());
  EXPECT_TRUE(rebuilds());
  EXPECT_FALSE(rebuilds());
  EXPECT_EQ(world.statistics().bytes_read_back, 0u);
}

TEST_F(GridInWorld, BuildsASmallGridInFourDispatches) {
  Scene scene(gpu, 10'000, 20);
  const Grid<Spot> grid(scene.world, {.cell_size = 1});
  scene.world.run(kernels::jostle, on_gpu, grid);
  const std::uint64_t before = gpu.statistics().dispatches;
  scene.world.run(kernels::jostle, on_gpu, grid);
  EXPECT_EQ(gpu.statistics().dispatches - before, 4u + 1);
}

TEST_F(GridInWorld, IsRebuiltOnTheCpuOnceForEachChange) {
  const auto executor = std::make_shared<CountingExecutor>();
  Scene scene(gpu, 9000, 20, {.executor = executor});
  World& world = scene.world;
  const Grid<Spot> grid(world, {.cell_size = 1});
  const auto calls_of = [&](auto&& work) {
    executor->calls = 0;
    work();
    return executor->calls;
  };
  const auto refresh = [&] { (void)grid.neighbours(); };
  const auto run = [&] { world.run(kernels::look, on_cpu, grid, 1.0f); };
  const int build = calls_of(refresh);
  ASSERT_GT(build, 0);
  EXPECT_EQ(calls_of(refresh), 0);
  const int alone = calls_of(run);
  world.set(scene.any(), scene.spot());
  EXPECT_EQ(calls_of(run), alone + build);
  EXPECT_EQ(calls_of(run), alone);
  EXPECT_EQ(calls_of(refresh), 0);
  world.set(scene.any(), scene.spot());
  EXPECT_EQ(calls_of(refresh), build);
  EXPECT_EQ(calls_of(refresh), 0);

  const KernelOptions hidden{.filter = world.filter<Hidden>()};
  world.add_system("one", kernels::look, on_cpu, grid, 1.0f, hidden);
  world.add_system("two", kernels::watch, on_cpu, grid, hidden);
  const int stage = calls_of([&] { world.step(); });
  world.set(scene.any(), scene.spot());
  EXPECT_EQ(calls_of([&] { world.step(); }), stage + build);
}

TEST_F(GridInWorld, CountsAWaitForKeysThatAreAhead) {
  World world(gpu);
  const Entity entity = world.spawn(Spot{{3, 0, 0}});
  const Grid<Spot> grid(world, {.cell_size = 1});
  EXPECT_THAT(found_by(grid, {3, 0, 0}, 1), testing::ElementsAre(entity));
  world.run(kernels::stretch, on_gpu);
  world.set_strict(true);
  EXPECT_TRUE(test::fails([&] { (void)grid.neighbours(); }, ErrorCode::invalid_state, {"neighbours", "Spot"}));
  world.set_strict(false);
  EXPECT_THAT(found_by(grid, {3, 0, 0}, 1), testing::IsEmpty());
  EXPECT_THAT(found_by(grid, {6, 0, 0}, 1), testing::ElementsAre(entity));
  EXPECT_THAT(world.waits(), testing::ElementsAre(WaitInfo{"neighbours", "Spot", 1, sizeof(Spot)}));
}

TEST(GridOnABudget, NamesItselfWhenMemoryRunsOutAndWorksOnceThereIsMore) {
  constexpr std::uint64_t budget = 16 << 20;
  Context gpu(test::for_tests({.memory_budget = budget}));
  Scene scene(gpu, 300, 12);
  const Grid<Spot> grid(scene.world, {.cell_size = 1});
  scene.world.run(kernels::look, on_gpu, grid, 1.0f);
  while (scene.entities.size() < 20'000) scene.spawn();
  scene.world.run(kernels::look, on_gpu, Grid<Spot>(scene.world, {.cell_size = 1}), 0.0f);
  gpu.wait();
  const auto look = [&] { scene.world.run(kernels::look, on_gpu, grid, 1.0f); };
  {
    const Buffer hog(gpu, {.size = budget - gpu.memory().used_bytes - (600 << 10)});
    EXPECT_TRUE(test::fails(look, ErrorCode::out_of_memory, {"look", "the grid of Spot", "budget"}));
  }
  scene.expect_seen(0);
  look();
  scene.expect_seen(1);
}

TEST_P(GridOnSide, IsRightAfterTheHeapFailsAtAnyPointOfARebuild) {
  Scene scene(gpu, 200, 2, {.executor = make_executor(0)});
  scene.world.run(kernels::look, GetParam(), Grid<Spot>(scene.world, {.cell_size = 1}), 0.0f);
  std::uint64_t nth = 0;
  for (bool failed = true; failed && !HasFailure(); ++nth) {
    const Grid<Spot> grid(scene.world, {.cell_size = 1});
    const auto look = [&] { scene.world.run(kernels::look, GetParam(), grid, 1.0f); };
    scene.world.set(scene.any(), scene.spot());
    try {
      failed = test::fail_allocation(nth, look);
    } catch (const std::exception&) {
      failed = true;
    }
    look();
    scene.expect_seen(1);
  }
  EXPECT_GT(nth, 5u);
}

TEST(GridWithNoDevice, ServesLambdasThroughAViewTakenBefore) {
  World world;
  for (int i = 0; i < 10; ++i) world.spawn(Spot{{i, 0, 0}}, Seen{});
  const Grid<Spot> grid(world, {.cell_size = 1});
  world.run([near = grid.neighbours()](const Spot& spot, Seen& seen) {
    for (const Entity other : near.within(spot.value, 1)) add_seen(seen, other);
  });
  std::vector<uint> counts;
  world.each([&](const Seen& seen) { counts.push_back(seen.count); });
  EXPECT_THAT(counts, testing::ElementsAre(2, 3, 3, 3, 3, 3, 3, 3, 3, 2));
  EXPECT_TRUE(test::fails([&] { world.each([&](const Spot&) { (void)grid.neighbours(); }); }, ErrorCode::invalid_state,
                          {"capture"}));
}

TEST(GridWithNoDevice, SeesWhatAnEachWroteAfterAKernelInsideIt) {
  World world;
  const Entity entity = world.spawn(Spot{}, Seen{});
  const Grid<Spot> grid(world, {.cell_size = 1});
  world.each([&](Spot& spot) {
    world.run(kernels::look, on_cpu, grid, 1.0f);
    spot.value.x = 5;
  });
  EXPECT_THAT(found_by(grid, {5, 0, 0}, 1), testing::ElementsAre(entity));
}

TEST(GridWithNoDevice, RefusesWhatCannotWork) {
  World world;
  for (const float size : {0.0f, -1.0f, 1e30f, std::numeric_limits<float>::quiet_NaN()}) {
    EXPECT_TRUE(
        test::fails([&] { (void)Grid<Spot>(world, {.cell_size = size}); }, ErrorCode::invalid_argument, {"cell_size"}));
  }
  EXPECT_TRUE(test::fails([&] { (void)Grid<Body>(world, {.cell_size = 1}); }, ErrorCode::invalid_argument,
                          {"Body has 2 fields"}));
  EXPECT_TRUE(test::fails([&] { (void)Grid<Seen>(world, {.cell_size = 1}); }, ErrorCode::invalid_argument,
                          {"Seen has 0 fields"}));
  EXPECT_TRUE(test::fails([&] { (void)Grid<Body>(world, Field<Body, vec3>{12}, {.cell_size = 1}); },
                          ErrorCode::out_of_range, {"byte 12"}));
  World other;
  const Grid<Spot> foreign(other, {.cell_size = 1});
  EXPECT_TRUE(test::fails([&] { world.run(kernels::look, on_cpu, foreign, 1.0f); }, ErrorCode::invalid_argument,
                          {"another world"}));
}

}  // namespace
}  // namespace throng::grid_test
