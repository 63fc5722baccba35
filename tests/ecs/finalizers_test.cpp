#include "ecs/fixture.hpp"

namespace throng::test {

TEST(Finalizers, ReadRemovedValuesAndHaveTheirCommandsAppliedInTheSameSync) {
  World world;
  const auto life = std::make_shared<int>(42);
  world.add_finalizer<Token>("bury", [](const Changes& changes) {
    if (!changes.removed<Token>()) return;
    EXPECT_TRUE(fails([&] { (void)changes.added<B>(); }, ErrorCode::invalid_argument, {"B is not watched"}));
    for (const Entity gone : changes.entities()) changes.commands().spawn(A{*changes.removed_value<Token>(gone).life});
  });
  const Entity entity = world.spawn(Token{life});
  world.sync();
  world.destroy(entity);
  EXPECT_EQ(life.use_count(), 2);
  world.sync();
  EXPECT_EQ(life.use_count(), 1);
  EXPECT_EQ(world.get<A>(world.select<A>().at(0)).value, 42);

  world.add_finalizer<A>("restless", [](const Changes& changes) { changes.commands().spawn(A{}); });
  world.spawn(A{});
  EXPECT_TRUE(fails([&] { world.sync(); }, ErrorCode::limit_exceeded, {"still changing A"}));
  world.add_finalizer<A>("restless", [&](const Changes&) { world.spawn(); });
  EXPECT_TRUE(fails([&] { world.sync(); }, ErrorCode::invalid_state, {"finalizer 'restless'", "Commands"}));
  EXPECT_TRUE(world.try_sync());
}

TEST(Finalizers, OneThatThrowsLosesItsCommandsAndTheOthersRun) {
  World world;
  world.add_finalizer<A>("faulty", [](const Changes& changes) {
    changes.commands().spawn(B{});
    throw std::runtime_error("no");
  });
  world.add_finalizer<A>("sound", [](const Changes& changes) { changes.commands().spawn(Sum{}); });
  world.spawn(A{});
  EXPECT_TRUE(fails([&] { world.sync(); }, ErrorCode::system_failed, {"finalizer 'faulty': no"}));
  EXPECT_EQ(world.count<B>(), 0u);
  EXPECT_EQ(world.count<Sum>(), 1u);
}

}  // namespace throng::test
