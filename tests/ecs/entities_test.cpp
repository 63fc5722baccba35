#include "ecs/fixture.hpp"
#include "ecs/storage/entity_table.hpp"

namespace throng::test {

TEST(Entities, AStaleHandleNeverReachesTheSlotsNextOwner) {
  World world;
  const Entity old = world.spawn(A{1});
  world.destroy(old);
  const Entity next = world.spawn(A{2});
  EXPECT_EQ(next, (Entity{old.index, old.generation + 1}));
  for (const Entity dead : {old, Entity{}, Entity{1, 1}, Entity{9999, 1}}) {
    EXPECT_FALSE(world.contains(dead) || world.has<A>(dead) || world.find<A>(dead) != nullptr);
    EXPECT_TRUE(fails([&] { (void)world.get<A>(dead); }, ErrorCode::stale_handle));
    EXPECT_EQ(world.try_set(dead, A{3}).error().code(), ErrorCode::stale_handle);
    EXPECT_FALSE(world.try_add(dead, B{}) || world.try_remove<A>(dead) || world.try_destroy(dead));
    EXPECT_TRUE(fails([&] { world.destroy(std::array{next, dead}); }, ErrorCode::stale_handle));
  }
  EXPECT_EQ(world.get<A>(next).value, 2);
}

TEST(Entities, ASlotRetiresWhenItsGenerationsRunOutAndIdsAreLimited) {
  detail::ecs::EntityTable table(*std::pmr::new_delete_resource());
  table.restore(std::array{UINT32_MAX}, {});
  table.release(0);
  EXPECT_EQ(table.take(), (Entity{1, 1}));
  EXPECT_TRUE(fails([] { World().spawn_many((1ull << 31) + 1, A{}); }, ErrorCode::limit_exceeded, {"2147483648"}));
}

TEST(Entities, ManyDestroyedAtOnceLeaveEveryOtherAsItWas) {
  constexpr int count = 80'000;
  const auto is_doomed = [](int i) { return i % 7 < 3; };
  World world = world_with(2);
  world.add_reference<Ally>();
  const auto by_b = world.add_index<B>("by b");
  int removed = 0;
  world.add_finalizer<B>("sum", [&](const Changes& changes) {
    for (const Entity entity : changes.entities()) {
      if (changes.removed<B>()) removed += changes.removed_value<B>(entity).value;
    }
  });
  // Plain rows, watched ones, ones with hooks, and holders, which leave their archetype first if their ally goes.
  std::vector<Entity> all(count);
  for (int i = 0; i < count; ++i) {
    all[i] = world.spawn(A{i});
    if (i % 4 == 1) world.add(all[i], B{i});
    if (i % 4 == 2) world.add(all[i], Name::of(i));
    if (i % 4 == 3) world.add(all[i], Ally{0, all[i - 1]});
  }
  world.sync();
  ASSERT_EQ(by_b.find({1}).size(), 1u);
  std::vector<Entity> doomed;
  int expected_removed = 0;
  for (int step = 0; step < count; ++step) {
    const int i = step * 1237 % count;
    if (is_doomed(i)) doomed.push_back(all[i]);
    if (is_doomed(i) && i % 4 == 1) expected_removed += i;
  }
  world.destroy(doomed);
  world.sync();

  EXPECT_EQ(removed, expected_removed);
  EXPECT_EQ(world.size(), count - doomed.size());
  world.each([&](Entity self, const A& a) { ASSERT_EQ(self, all[a.value]); });
  for (int i = 0; i < count; ++i) {
    ASSERT_EQ(world.contains(all[i]), !is_doomed(i));
    ASSERT_EQ(by_b.find({i}).size(), i % 4 == 1 && !is_doomed(i) ? 1u : 0u);
    if (is_doomed(i)) continue;
    ASSERT_EQ(world.get<A>(all[i]).value, i);
    ASSERT_TRUE(i % 4 != 2 || world.get<Name>(all[i]).text == Name::of(i).text);
    ASSERT_EQ(world.has<Ally>(all[i]), i % 4 == 3 && !is_doomed(i - 1));
    ASSERT_EQ(listed(world.holders<Ally>(all[i])).size(), i % 4 == 2 && !is_doomed(i + 1) ? 1u : 0u);
  }
}

TEST(Entities, AreDestroyedAllTheSameIfTheExecutorFailsHalfWay) {
  struct Failing final : Executor {
    void run(std::uint32_t /*count*/, FunctionRef<void(std::uint32_t)> task) override {
      task(1);
      ++runs;
      throw std::runtime_error("no more threads");
    }
    int runs = 0;
  };
  const auto executor = std::make_shared<Failing>();
  World world({.executor = executor});
  std::vector<Entity> all(20'000);
  for (int i = 0; i < 20'000; ++i) all[i] = world.spawn(A{i});
  world.destroy(std::span(all).first(9000));
  EXPECT_EQ(executor->runs, 1);
  for (int i = 9000; i < 20'000; ++i) ASSERT_EQ(world.get<A>(all[i]).value, i);
}

}  // namespace throng::test
