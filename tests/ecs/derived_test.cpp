// What a world derives from components: indexes and rules.

#include "ecs/fixture.hpp"

namespace throng::test {

struct Spot {
  glm::vec3 at;
  double weight = 0;
};
THRONG_FIELDS(Spot, at, weight);

TEST(Indexes, TreatBothZerosAndAllNaNsAsOneKeyEach) {
  World world;
  const auto index = world.add_index<Spot, A>("spots");
  const Entity zero = world.spawn(Spot{{0.0f, 1, 2}, -0.0}, A{1});
  const Entity minus_zero = world.spawn(Spot{{-0.0f, 1, 2}, 0.0}, A{1}, Frozen{});
  const Entity nan = world.spawn(Spot{{std::nanf("1"), 1, 2}}, A{1});
  const Entity other_nan = world.spawn(Spot{{-std::nanf("2"), 1, 2}}, A{1});
  EXPECT_THAT(listed(index.find({{0, 1, 2}}, {1})), ElementsAre(zero, minus_zero));
  EXPECT_THAT(listed(index.find({{NAN, 1, 2}}, {1})), ElementsAre(nan, other_nan));
  EXPECT_THAT(listed(index.find({{0, 1, 2}}, {2})), IsEmpty());
  EXPECT_TRUE(fails([&] { world.run([&] { (void)index.find({}, {}); }); }, ErrorCode::invalid_state, {"not declared"}));
  world.remove_index("spots");
  EXPECT_TRUE(fails([&] { (void)index.find({}, {}); }, ErrorCode::stale_handle));
}

TEST(Rules, RefuseCyclesAndChangesByHandAndCanBeReplaced) {
  World world;
  const Entity entity = world.spawn(A{});
  world.add_rule("b", world.filter<A>(), B{5});
  world.add_rule<Moving>("moving", world.filter<B, Without<Frozen>>());
  EXPECT_TRUE(world.has<Moving>(entity));
  EXPECT_EQ(world.get<B>(entity).value, 5);
  EXPECT_TRUE(fails([&] { world.add_rule<Frozen>("frozen", world.filter<Moving>()); }, ErrorCode::invalid_argument,
                    {"cycle", "'frozen' needs Moving from 'moving'"}));
  EXPECT_TRUE(fails([&] { world.add_rule<B>("again", world.filter<A>()); }, ErrorCode::invalid_argument, {"'b'"}));
  EXPECT_TRUE(fails([&] { world.set(entity, B{}); }, ErrorCode::invalid_argument, {"B is derived by rule 'b'"}));
  EXPECT_FALSE(world.try_spawn(B{}) || world.try_remove<B>(entity) || world.try_add(entity, Moving{}));
  world.run([](B& b) { b.value = 6; });
  world.add_rule("b", world.filter<A>(), B{7});
  EXPECT_EQ(world.get<B>(entity).value * 10 + world.get<B>(world.spawn(A{})).value, 67);

  world.add_rule("name", [](const B& b) { return Name::of(b.value); });
  world.sync();
  EXPECT_EQ(world.get<Name>(entity).text, Name::of(6).text);
  EXPECT_TRUE(fails([&] { world.run([](Name&) {}); }, ErrorCode::invalid_argument, {"rule 'name'"}));
  world.remove_rule("b");
  EXPECT_THAT(world.components(entity), ElementsAre(world.component<A>()));
}

TEST(Rules, AValueThatIsLostAndRegainedStartsAfreshByCommandToo) {
  World world;
  world.add_rule("b", world.filter<A>(), B{5});
  world.add_rule("name", [](const A& a, Without<Frozen>) { return Name::of(a.value); });
  const Entity direct = world.spawn(A{1});
  const Entity deferred = world.spawn(A{1});
  world.run([](B& b) { b.value = 6; });
  world.remove<A>(direct);
  world.add(direct, A{2});
  world.commands().remove<A>(deferred);
  world.commands().add(deferred, A{2});
  world.sync();
  EXPECT_EQ(world.get<B>(direct).value, 5);
  EXPECT_EQ(world.get<B>(deferred).value, 5);

  world.run([](B& b) { b.value = 7; });
  world.commands().add(deferred, Frozen{});
  world.commands().remove<Frozen>(deferred);
  world.sync();
  EXPECT_EQ(world.get<B>(deferred).value, 7) << "it never left this rule";
  EXPECT_EQ(world.get<Name>(deferred).text, Name::of(2).text) << "computed again, though no input was written";
}

TEST(Systems, WaitForTheWritersOfTheirIndexAndTakeIdsAlone) {
  World world;
  const auto index = world.add_index<A>("by a");
  world.add_system("write the key", [](A&) {});
  world.add_system("search", [](const B&) {}, {.indexes = {index}});
  world.add_system("take ids", [](Commands) {});
  world.add_system("read by entity", [](Entity, Lookup<Sum>) {});
  std::vector<std::uint32_t> stages;
  for (const SystemInfo& system : world.systems()) stages.push_back(system.stage);
  EXPECT_THAT(stages, ElementsAre(0, 1, 2, 3));
}

}  // namespace throng::test
