// Long series of structural changes, which take the short paths, in a world that the GPU uses.

#include <map>
#include <optional>
#include <random>

#include "ecs/device_world.hpp"

namespace throng::test {
namespace {

/// A world and a plain map of what it should hold, changed alike.
class MirroredRows : public ::testing::Test, public DeviceWorld {
 protected:
  struct Values {
    int a = 0;
    std::optional<Pair> pair;
  };

  MirroredRows() { spawn(2 * chunk_rows + 100); }

  void spawn(std::uint32_t count) {
    for (std::uint32_t i = 0; i < count; ++i) {
      const int a = fresh();
      expected[world.spawn(A{a})] = {a};
    }
  }

  /// Each entity with a chance of one in `odds`, from the first or from the last.
  std::vector<Entity> some(std::uint32_t odds) {
    std::vector<Entity> chosen;
    for (const auto& [entity, values] : expected) {
      if (random() % odds == 0) chosen.push_back(entity);
    }
    if (random() % 2 == 0) std::ranges::reverse(chosen);
    return chosen;
  }

  template <class Target>
  void change(Target&& target, std::uint64_t kind, const std::vector<Entity>& entities) {
    for (const Entity entity : entities) {
      Values& values = expected[entity];
      if (kind == 0) {
        values.pair = {fresh(), fresh()};
        target.add(entity, *values.pair);
      } else if (kind == 1) {
        values.pair.reset();
        target.template remove<Pair>(entity);
      } else if (kind == 2) {
        target.add(entity, Frozen{});
      } else if (kind == 3) {
        values = {fresh(), Pair{fresh(), fresh()}};
        target.add(entity, A{values.a}, *values.pair);
      } else {
        target.set(entity, A{values.a = fresh()});
      }
    }
  }

  /// Some chunks, or all.
  void write_on_gpu(std::optional<std::uint32_t> page = {}) {
    add_on_gpu<A>(1, {}, page);
    add_on_gpu<Pair>(1, {}, page);
    for (auto& [entity, values] : expected) {
      if (page && state.storage.row_of_entity(entity.index).chunk->page != *page) continue;
      ++values.a;
      if (values.pair) values.pair = {values.pair->first + 1, values.pair->second + 1};
    }
  }

  void check() {
    ASSERT_EQ(world.size(), expected.size());
    for (const auto& [entity, values] : expected) {
      ASSERT_EQ(world.get<A>(entity).value, values.a);
      const Pair* pair = world.find<Pair>(entity);
      ASSERT_EQ(pair != nullptr ? std::optional(*pair) : std::nullopt, values.pair);
    }
  }

  int fresh() { return counter += 1000; }

  std::map<Entity, Values> expected;
  std::mt19937 random{1};
  int counter = 0;
};

TEST_F(MirroredRows, BothSidesFollowAnySeriesOfChangesWhetherOrNotTheGpuIsAhead) {
  for (std::uint32_t round = 0; round < 24 && !HasFatalFailure(); ++round) {
    SCOPED_TRACE(round);
    // The last round's check has fetched everything.
    if (round % 3 == 1) write_on_gpu();
    if (round % 3 == 2) write_on_gpu(round / 3 % 2);
    change(world, random() % 5, some(2));
    change(world.commands(), random() % 5, some(3));
    change(world.commands(), random() % 5, some(3));
    world.sync();
    change(world, random() % 5, some(round % 2 == 0 ? 1 : 200));
    const std::vector<Entity> doomed = some(4);
    for (const Entity entity : doomed) {
      world.destroy(entity);
      expected.erase(entity);
    }
    spawn(static_cast<std::uint32_t>(doomed.size()));
    write_on_gpu();
    check();
  }
}

TEST_F(MirroredRows, ARunThatTheGpuInterruptsCarriesWhatItWrote) {
  const std::vector<Entity> entities = some(1);
  change(world, 2, {entities.begin(), entities.begin() + 10});
  add_on_gpu<A>(1, {.without = {world.component<Frozen>()}});
  for (std::size_t i = 10; i < entities.size(); ++i) ++expected[entities[i]].a;
  world.set_strict(true);
  change(world, 2, {entities.begin() + 10, entities.begin() + 20});
  world.set_strict(false);
  check();
}

TEST_F(MirroredRows, OnlyTheRowsThatChangedGoUp) {
  read_on_gpu<A>();
  (void)moved();
  // Each of these gaps is filled by one of the last rows, which then needs no upload of its own.
  std::vector<Entity> first;
  for (auto at = expected.begin(); first.size() < 1000; std::advance(at, 3)) first.push_back(at->first);
  change(world, 2, first);
  read_on_gpu<A>();
  EXPECT_EQ(moved().bytes_uploaded, 2 * first.size() * sizeof(A));
  spawn(500);
  read_on_gpu<A>();
  EXPECT_EQ(moved().bytes_uploaded, 500 * sizeof(A));
}

}  // namespace
}  // namespace throng::test
