#include "ecs/fixture.hpp"

namespace throng::test {

TEST(References, NeverMixATargetsGenerationsAndRefuseCycles) {
  World world;
  const Entity target = world.spawn();
  const Entity holder = world.spawn(Ally{1, target});
  world.add_reference<Ally>();
  const Entity second = world.spawn(Ally{2, target});
  EXPECT_THAT(listed(world.holders<Ally>(target)), ElementsAre(holder, second));
  EXPECT_TRUE(fails([&] { world.add(target, Ally{0, holder}); }, ErrorCode::invalid_argument, {"cycle"}));
  EXPECT_TRUE(fails([&] { world.run([](Ally&) {}); }, ErrorCode::invalid_argument, {"Ally, which is a reference"}));
  EXPECT_TRUE(fails([&] { world.add_reference<A>(); }, ErrorCode::invalid_argument, {"exactly one"}));
  world.destroy(target);
  const Entity next = world.spawn();
  ASSERT_EQ(next.index, target.index);
  EXPECT_TRUE(world.holders<Ally>(next).empty());
  EXPECT_TRUE(fails([&] { world.add(holder, Ally{0, target}); }, ErrorCode::stale_handle, {"point Ally at"}));
  world.add(holder, Ally{0, next});
  EXPECT_TRUE(world.holders<Ally>(target).empty());
}

TEST(References, AChainAMillionDeepNeedsNoRecursion) {
  constexpr int length = 1'000'000;
  World world = world_with(2);
  world.add_reference<Parent>({OnTargetDestroyed::destroy_holder});
  std::vector<Entity> chain(length);
  world.spawn_many(chain, A{}, Parent{});
  // Grown from the middle at both ends, with children in rows before their parents.
  for (int i = length / 2; i < length - 1; ++i) world.set(chain[i], Parent{chain[i + 1]});
  for (int i = length / 2; i-- > 0;) world.set(chain[i], Parent{chain[i + 1]});
  EXPECT_FALSE(world.try_set(chain.back(), Parent{chain.front()}));
  world.run([](A& depth, Up<Parent, A> above) { depth.value = above.has() ? above.get().value + 1 : 0; });
  EXPECT_EQ(world.get<A>(chain.front()).value, length - 1);
  world.destroy(chain.back());
  EXPECT_EQ(world.size(), 0u);
}

TEST(References, ARefusedDestroyDoesNotHoldBackTheOthersOfItsSyncPoint) {
  World world;
  world.add_reference<Parent>({OnTargetDestroyed::refuse});
  const Entity kept = world.spawn();
  const Entity keeper = world.spawn(Parent{kept});
  const Entity top = world.spawn();
  const Entity middle = world.spawn(Parent{top});
  const Entity bottom = world.spawn(Parent{middle});
  for (const Entity entity : {top, middle, kept, bottom}) world.commands().destroy(entity);
  EXPECT_TRUE(fails([&] { world.sync(); }, ErrorCode::invalid_state, {"cannot destroy entity 0:1"}));
  EXPECT_THAT(world.select(Filter{}), ElementsAre(kept, keeper));
}

TEST(References, ARefusedDestroyHoldsBackOnlyWhatItMust) {
  World world;
  world.add_reference<Parent>({OnTargetDestroyed::destroy_holder});
  world.add_reference<Ally>({.on_target_destroyed = OnTargetDestroyed::refuse, .allow_cycles = true});
  // The keeper protects the child, which holds back its parent. So the sibling stays too, and protects the ward.
  const Entity ward = world.spawn();
  const Entity parent = world.spawn();
  const Entity child = world.spawn(Parent{parent});
  const Entity sibling = world.spawn(Parent{parent}, Ally{0, ward});
  const Entity keeper = world.spawn(Ally{0, child});
  const Entity one = world.spawn();
  const Entity other = world.spawn(Ally{0, one});
  world.add(one, Ally{0, other});
  for (const Entity entity : {ward, one, parent, other}) world.commands().destroy(entity);
  EXPECT_TRUE(fails([&] { world.sync(); }, ErrorCode::invalid_state, {"cannot destroy entity 0:1"}));
  EXPECT_THAT(world.select(Filter{}), testing::UnorderedElementsAre(ward, parent, child, sibling, keeper));
}

TEST(References, DeepChainsAreSortedOutInLinearTimeWhenADestroyIsRefused) {
  constexpr std::uint32_t depth = 30'000;
  World world;
  world.add_reference<Parent>({OnTargetDestroyed::refuse});
  const auto doom_chain = [&] {
    Entity last;
    for (std::uint32_t i = 0; i < depth; ++i) world.commands().destroy(last = world.spawn(Parent{last}));
    return last;
  };
  doom_chain();
  world.spawn(Parent{doom_chain()});
  EXPECT_FALSE(world.try_sync());
  EXPECT_EQ(world.size(), depth + 1);
}

TEST(References, AChainOfSparedProtectorsIsSortedOutInLinearTimeToo) {
  constexpr std::uint32_t length = 150'000;  // A round for each would outlast the test's time limit.
  World world;
  world.add_reference<Parent>({OnTargetDestroyed::destroy_holder});
  world.add_reference<Ally>({OnTargetDestroyed::refuse});
  std::vector<Entity> parents(length);
  world.spawn_many(parents, A{});
  world.spawn(Ally{0, parents[0]});
  for (std::uint32_t i = 1; i < length; ++i) world.spawn(Parent{parents[i - 1]}, Ally{0, parents[i]});
  for (const Entity parent : parents) world.commands().destroy(parent);
  world.commands().destroy(world.spawn());
  EXPECT_FALSE(world.try_sync());
  EXPECT_EQ(world.size(), 2 * length);
}

TEST(References, UpFollowsALinkThatChangesWithNoRowMoving) {
  World world;
  world.add_reference<Parent>();
  const Entity first = world.spawn(A{}, Parent{});
  const Entity second = world.spawn(A{}, Parent{});
  world.add_system("depth", [](A& a, Up<Parent, A> up) { a.value = up.has() ? up.get().value + 1 : a.value + 10; });
  world.step();
  world.commands().set(first, Parent{second});
  world.sync();
  world.step();
  EXPECT_EQ(world.get<A>(first).value, 21);
  world.set(first, Parent{});
  world.set(second, Parent{first});
  world.step();
  EXPECT_EQ(world.get<A>(second).value, 32);
}

}  // namespace throng::test
