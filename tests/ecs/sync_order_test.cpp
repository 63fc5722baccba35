// The order of rows and ids that a sync point leaves, as docs/ecs.md states it.

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "ecs/fixture.hpp"

namespace throng::test {
namespace {

/// A world whose components A and B are observed or not, which must make no difference.
class SyncOrder : public ::testing::TestWithParam<bool> {
 protected:
  using Rows = std::vector<Entity>;

  SyncOrder() {
    if (!GetParam()) return;
    world.add_finalizer<A>("watch", [](const Changes& /*changes*/) {});
    world.add_reference<Parent>();
    index.emplace(world.add_index<B>("by B"));
    (void)index->find(B{});
  }

  /// Those of the archetypes with A, with both and with B, which is their order.
  std::array<Rows, 3> rows() {
    return {world.select<A, Without<B>>(), world.select<A, B>(), world.select<B, Without<A>>()};
  }

  static std::vector<std::uint32_t> indices(const Rows& entities) {
    std::vector<std::uint32_t> all;
    for (const Entity entity : entities) all.push_back(entity.index);
    return all;
  }

  /// Makes the entities 0 to 5 with A, 6 to 9 with both, and 10 and 11 with B, and gives commands that move some.
  Rows give_moves() {
    Rows all;
    for (int i = 0; i < 6; ++i) all.push_back(world.spawn(A{i}));
    for (int i = 6; i < 10; ++i) all.push_back(world.spawn(A{i}, B{i}));
    for (int i = 10; i < 12; ++i) all.push_back(world.spawn(B{i}));
    const Commands commands = world.commands();
    commands.add(all[11], A{11});
    commands.add(all[4], B{4});
    all.push_back(commands.spawn(A{12}, B{12}));
    commands.add(all[1], B{-1});
    commands.remove<B>(all[7]);
    all.push_back(commands.spawn(A{13}));
    commands.remove<A>(all[2]);
    commands.add(all[2], A{2});
    commands.remove<A>(all[6]);
    commands.set(all[1], B{1});
    return all;
  }

  void expect_values_are_indices() {
    world.each([](Entity self, const A& a) { ASSERT_EQ(a.value, static_cast<int>(self.index)); });
    world.each([](Entity self, const B& b) { ASSERT_EQ(b.value, static_cast<int>(self.index)); });
  }

  static void close_gaps(Rows& rows, const std::set<Entity>& gone) {
    const auto is_gone = [&](Entity entity) { return gone.contains(entity); };
    const std::size_t size = rows.size() - static_cast<std::size_t>(std::ranges::count_if(rows, is_gone));
    std::size_t filler = size;
    for (std::size_t row = 0; row < size; ++row) {
      while (is_gone(rows[row])) rows[row] = rows[filler++];
    }
    rows.resize(size);
  }

  World world = world_with(3);
  std::optional<Index<B>> index;
};

TEST_P(SyncOrder, AppendsTheNewbornThenTheMoversByRowAndThenFillsGapsRising) {
  give_moves();
  world.sync();
  // Before the gaps close, these are 0 _ 2 3 _ 5 13 7, then _ _ 8 9 12 1 4 11, and 10 _ 6.
  EXPECT_THAT(indices(rows()[0]), ElementsAre(0, 13, 2, 3, 7, 5));
  EXPECT_THAT(indices(rows()[1]), ElementsAre(4, 11, 8, 9, 12, 1));
  EXPECT_THAT(indices(rows()[2]), ElementsAre(10, 6));
  expect_values_are_indices();
}

TEST_P(SyncOrder, DestroysAfterTheMovesAndReusesTheFirstRowsIdFirst) {
  const Rows all = give_moves();
  for (const int place : {5, 4, 13, 10, 4, 0, 12}) world.commands().destroy(all[place]);
  world.commands().destroy({3, 7});
  world.sync();
  EXPECT_THAT(indices(rows()[0]), ElementsAre(3, 7, 2));
  EXPECT_THAT(indices(rows()[1]), ElementsAre(1, 11, 8, 9));
  EXPECT_THAT(indices(rows()[2]), ElementsAre(6));
  expect_values_are_indices();
  Rows next(7);
  for (Entity& entity : next) entity = world.commands().spawn();
  EXPECT_THAT(indices(next), ElementsAre(0, 13, 5, 4, 12, 10, 14));
}

TEST_P(SyncOrder, CountsAsChangedOnlyTheChunksThatRowsCameTo) {
  Rows all(4 * 4096);
  world.spawn_many(all, A{});
  std::vector<std::uint32_t> firsts;
  world.add_system("look", [&](std::span<const Entity> chunk, Changed<A>) { firsts.push_back(chunk[0].index); },
                   {.parallel = false});
  world.step();
  firsts.clear();
  world.commands().destroy(all[4096 + 5]);
  world.commands().destroy(all[all.size() - 2]);
  world.commands().add(all.back(), B{});
  world.sync();
  world.step();
  EXPECT_THAT(firsts, ElementsAre(4096, all.back().index));
}

TEST_P(SyncOrder, HoldsForThousandsOfRowsWhateverTheOrderOfCommands) {
  std::mt19937 random(1);
  const Commands commands = world.commands();
  const auto become = [&](Entity entity, std::size_t kind) {
    const auto value = static_cast<int>(entity.index);
    kind != 2 ? commands.add(entity, A{value}) : commands.remove<A>(entity);
    kind != 0 ? commands.add(entity, B{value}) : commands.remove<B>(entity);
  };
  std::array<Rows, 3> expected;
  for (const int births : {36'000, 5'000, 0}) {
    std::array<std::set<Entity>, 3> left;
    std::array<Rows, 3> arriving;
    std::vector<std::pair<Entity, std::size_t>> moves;
    for (int i = 0; i < births; ++i) {
      const std::size_t kind = random() % 8 % 7 % 5 / 2;
      moves.emplace_back(arriving[kind].emplace_back(commands.spawn()), kind);
    }
    for (std::size_t from = 0; from < 3; ++from) {
      for (const Entity entity : expected[from]) {
        const std::size_t to = random() % 3;
        if (to == from) continue;
        left[from].insert(entity);
        moves.emplace_back(arriving[to].emplace_back(entity), to);
      }
    }
    std::ranges::shuffle(moves, random);
    std::set<Entity> doomed;
    for (const auto& [entity, kind] : moves) {
      become(entity, kind);
      if (random() % 4 == 0) commands.destroy(*doomed.insert(entity).first);
    }
    for (std::size_t kind = 0; kind < 3; ++kind) {
      expected[kind].insert(expected[kind].end(), arriving[kind].begin(), arriving[kind].end());
      close_gaps(expected[kind], left[kind]);
      close_gaps(expected[kind], doomed);
    }
    world.sync();
    ASSERT_TRUE(rows() == expected);
    expect_values_are_indices();
  }
}

INSTANTIATE_TEST_SUITE_P(Observed, SyncOrder, ::testing::Bool());

}  // namespace
}  // namespace throng::test
