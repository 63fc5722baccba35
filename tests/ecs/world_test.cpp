#include "ecs/fixture.hpp"

namespace throng::test {

TEST(Worlds, StandSideBySideAndCanBeMoved) {
  World one;
  World two;
  two.spawn(B{1});
  const Entity entity = two.spawn(A{2});
  one.spawn(A{3});
  two.add_system("grow", [](World& world) { world.spawn(B{}); });
  World moved = std::move(two);
  moved.step();
  EXPECT_EQ(moved.get<A>(entity).value, 2);
  EXPECT_EQ(moved.count<B>() * 10 + one.count<B>(), 20u);
}

TEST(Resources, AreReadAndWrittenBySystems) {
  World world = world_with(2);
  world.spawn_many(10'000, A{2});
  world.add_system("total",
                   [](const A& a, Resource<B> scale, Resource<Sum&> sum) { sum->value += a.value * scale->value; });
  EXPECT_TRUE(fails([&] { world.step(); }, ErrorCode::not_found, {"system 'total'", "resource B"}));
  world.set_resource(B{1});
  world.set_resource(Sum{});
  world.edit_resource<B>().value = 3;
  world.step();
  EXPECT_EQ(world.resource<Sum>().value, 60'000);
  world.remove_resource<Sum>();
  EXPECT_EQ(world.find_resource<Sum>(), nullptr);
}

}  // namespace throng::test
