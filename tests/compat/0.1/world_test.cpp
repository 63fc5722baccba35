#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <throng/ecs/any_changes.hpp>
#include <throng/ecs/any_commands.hpp>
#include <throng/ecs/any_world.hpp>
#include <throng/ecs/changes.hpp>
#include <throng/ecs/commands.hpp>
#include <throng/ecs/component.hpp>
#include <throng/ecs/component_type.hpp>
#include <throng/ecs/entity.hpp>
#include <throng/ecs/index.hpp>
#include <throng/ecs/parameters.hpp>
#include <throng/ecs/reference.hpp>
#include <throng/ecs/system.hpp>
#include <throng/ecs/world.hpp>
#include <throng/gpu/trace.hpp>

#include "compat.hpp"

namespace compat::entities {
using namespace throng;

struct Health {
  int points = 0;
};
THRONG_FIELDS(Health, points);
struct Armour {
  int points = 0;
};
THRONG_FIELDS(Armour, points);
struct Leader {
  Entity entity;
};
THRONG_FIELDS(Leader, entity);
struct Enemy {};
THRONG_COMPONENT(Enemy);
struct Name {
  std::string text;
};
THRONG_COMPONENT(Name);
static_assert(Component<Name> && !Component<int>);

struct Entities : testing::Test {
  World world;
};

TEST_F(Entities, AreSpawnedChangedAndDestroyed) {
  const Components<Health, Armour> body(Health{5}, Armour{2});
  EXPECT_EQ(std::get<0>(body.values).points, 5);
  const Entity knight = world.spawn(body, Name{"knight"});
  std::array<Entity, 2> orcs{};
  world.spawn_many(std::span(orcs), std::array{Health{1}, Health{2}}, Enemy{});
  world.spawn_many(3, Components<Armour>());
  EXPECT_EQ(world.size(), 6u);
  EXPECT_EQ((world.count<Health, Without<Enemy>>()), 1u);
  EXPECT_EQ(world.select<Enemy>(), (std::vector{orcs[0], orcs[1]}));

  world.add(orcs[0], Armour{7});
  world.set(orcs[0], Health{3});
  world.edit<Health>(orcs[0]).points += 1;
  world.remove<Armour>(knight);
  EXPECT_EQ(world.get<Health>(orcs[0]).points, 4);
  EXPECT_EQ(world.find<Armour>(orcs[0])->points, 7);
  EXPECT_EQ(world.find<Armour>(knight), nullptr);
  EXPECT_TRUE((world.has<Health, Name>(knight)));
  EXPECT_EQ(world.get<Name>(knight).text, "knight");

  world.destroy(knight);
  world.destroy(orcs);
  EXPECT_FALSE(world.contains(knight));
  world.destroy_all(world.filter<Armour>());
  world.trim();
  EXPECT_EQ(world.size(), 0u);
}

TEST_F(Entities, TryFormsReturnTheError) {
  const Entity orc = world.try_spawn(Health{1}).value();
  EXPECT_FALSE(world.try_set(orc, Armour{}));
  EXPECT_TRUE(world.try_add(orc, Armour{}));
  EXPECT_TRUE(world.try_remove<Health>(orc));
  EXPECT_TRUE(world.try_destroy(orc));
  EXPECT_EQ(world.try_destroy(orc).error().code(), ErrorCode::stale_handle);
  EXPECT_TRUE(world.try_sync());
  world.add_system("fail", [] { throw std::logic_error("no"); });
  EXPECT_EQ(world.try_step().error().code(), ErrorCode::system_failed);
}

TEST_F(Entities, ResourcesBelongToTheWorld) {
  world.set_resource(Health{1});
  world.edit_resource<Health>().points += 1;
  world.run([](Resource<Health&> total) { total->points += 1; });
  world.run([](Resource<Health> total) { EXPECT_EQ(total.get().points, 3); });
  EXPECT_EQ(world.resource<Health>().points, 3);
  world.remove_resource<Health>();
  EXPECT_EQ(world.find_resource<Health>(), nullptr);

  const ComponentId armour = world.component<Armour>();
  world.set_resource_bytes(armour, bytes_of(9));
  EXPECT_EQ(world.resource<Armour>().points, 9);
  EXPECT_EQ(world.info(armour).resource.value().component, armour);
  world.remove_resource(armour);
  EXPECT_TRUE(world.resource_bytes(armour).empty());
}

TEST_F(Entities, ToolsNeedNoTypes) {
  AnyWorld& any = world;
  const ComponentId health = any.component(schema_of<Health>());
  const ComponentId enemy = any.tag("Enemy");
  EXPECT_EQ(any.find_component("Health"), health);
  const std::vector<ComponentId> known = any.components();
  EXPECT_TRUE(std::ranges::count(known, health) == 1 && std::ranges::count(known, enemy) == 1);
  std::array<Entity, 2> orcs{};
  any.spawn_bytes(orcs, std::array{health}, std::array{bytes_of(4)});
  any.add_bytes(orcs[0], enemy, {});
  any.patch_bytes(orcs[0], health, 0, bytes_of(6));
  EXPECT_TRUE(std::ranges::equal(any.get_bytes(orcs[0], health), bytes_of(6)));
  EXPECT_EQ(any.components(orcs[0]), (std::vector{enemy, health}));
  const Filter friends{.with = {health}, .without = {enemy}};
  EXPECT_TRUE((friends == world.filter<Health, Without<Enemy>>()));
  EXPECT_EQ(any.select(friends), std::vector{orcs[1]});
  any.remove(orcs[0], enemy);
  EXPECT_FALSE(any.has(orcs[0], enemy));
  EXPECT_EQ(any.count(friends), 2u);

  const ComponentInfo info = any.info(health);
  EXPECT_TRUE(info.id == health && info.name == "Health" && info.kind == ComponentKind::described && info.size == 4);
  EXPECT_EQ(info.schema, schema_of<Health>());
  EXPECT_EQ(any.info(enemy).kind, ComponentKind::tag);
  EXPECT_EQ(any.info(world.component<Name>()).kind, ComponentKind::cpu_only);
  any.trim();
  const ArchetypeInfo archetype = any.archetypes().at(0);
  EXPECT_EQ(archetype.components, std::vector{health});
  EXPECT_TRUE(archetype.entities == 2 && archetype.chunk_rows >= 2 && archetype.cpu_bytes >= 8);
  EXPECT_EQ(archetype.columns.size(), 1u);
}

TEST_F(Entities, SystemsTakeWhatTheyDeclare) {
  const Entity knight = world.spawn(Health{1}, Armour{10});
  const Entity orc = world.spawn(Health{2}, Enemy{});
  world.each([](Health& health, Optional<Armour> armour) { health.points += armour.has() ? armour.get().points : 0; });
  world.run([](std::span<Health> health, Optional<std::span<const Armour>> armour) {
    if (armour.has()) health[0].points += armour.get()[0].points;
  });
  world.each<Health&, Has<Enemy>, Lookup<Armour>>([&](auto& health, auto /*enemy*/, Lookup<Armour> armour) {
    health.points += armour.get(knight).points;
    EXPECT_FALSE(armour.has(orc) || armour.find(orc) != nullptr);
  });
  EXPECT_EQ(world.get<Health>(knight).points, 21);
  EXPECT_EQ(world.get<Health>(orc).points, 12);

  int seen = 0;
  world.add_system("watch", [&](Entity, Changed<Armour>) { ++seen; }, {.parallel = false});
  world.step();
  world.step();
  EXPECT_EQ(seen, 1);
  EXPECT_EQ(world.tick(), 2u);
}

TEST_F(Entities, SystemsRunInSchedules) {
  const ComponentId health = world.component<Health>();
  const ComponentId armour = world.component<Armour>();
  const ComponentId leader = world.component<Leader>();
  const Entity knight = world.spawn(Health{}, Armour{3});
  const auto copy = [=](AnyChunk chunk) {
    EXPECT_TRUE(chunk.entities()[0] == knight && !chunk.has(leader));
    std::ranges::copy(chunk.read(armour), chunk.write(health).begin());
  };
  world.add_system("copy", copy,
                   SystemOptions{.schedule = "late",
                                 .sync_before = true,
                                 .filter = world.filter<Without<Enemy>>(),
                                 .reads = {armour},
                                 .writes = {health},
                                 .optional = {leader},
                                 .changed = {armour}});
  const SystemInfo info = world.systems().at(0);
  EXPECT_TRUE(info.name == "copy" && info.schedule == "late" && info.loaded && info.side == on_cpu);
  world.step();
  EXPECT_EQ(world.get<Health>(knight).points, 0);
  const std::filesystem::path file = fresh_folder() / "trace.json";
  {
    const Trace trace(world, file);
    world.step("late");
  }
  EXPECT_NE(text_of(file).find("copy"), std::string::npos);
  EXPECT_NE(text_of(file).find("\"system\""), std::string::npos);
  EXPECT_EQ(world.get<Health>(knight).points, 3);
  world.set(knight, Armour{4});
  world.run_system("copy");
  EXPECT_EQ(world.get<Health>(knight).points, 4);
  world.add_system("heal", [](Health& healed) { ++healed.points; }, {.schedule = "late"});
  EXPECT_NE(world.systems().at(0).stage, world.systems().at(1).stage) << "both write Health";
  world.remove_system("heal");
  world.remove_system("copy");
  EXPECT_TRUE(world.systems().empty());
}

TEST(Commands, WaitForASyncPoint) {
  World world(WorldOptions{.executor = make_executor(0), .seed = 7});
  const Entity knight = world.spawn(Health{}, Enemy{});
  const Commands commands = world.commands();
  const Entity squire = commands.spawn(Health{1}, Enemy{});
  EXPECT_FALSE(is_provisional(squire) || world.contains(squire));
  commands.add(knight, Armour{2});
  commands.set(knight, Health{3});
  commands.remove<Enemy>(knight);
  const AnyCommands& any = commands;
  any.add_bytes(squire, world.component<Armour>(), bytes_of(4));
  any.set_bytes(squire, world.component<Health>(), bytes_of(5));
  any.remove(squire, world.component<Enemy>());
  world.sync();
  EXPECT_EQ(world.count<Enemy>(), 0u);
  EXPECT_EQ(world.get<Health>(knight).points * world.get<Armour>(knight).points, 6);
  EXPECT_EQ(world.get<Health>(squire).points * world.get<Armour>(squire).points, 20);
  world.run([](Entity self, Commands later) { later.destroy(self); });
  EXPECT_EQ(world.size(), 0u);
}

TEST_F(Entities, ReferencesFollowTheirPolicy) {
  world.add_reference<Leader>(ReferenceOptions{.on_target_destroyed = OnTargetDestroyed::refuse});
  const Entity king = world.spawn(Health{1}, Armour{5});
  const Entity duke = world.spawn(Health{1}, Armour{}, Leader{king});
  const Entity earl = world.spawn(Health{1}, Leader{king});
  const Entity page = world.spawn(Health{1}, Leader{duke});
  world.run([](Health& health, Up<Leader, Health> above) { health.points += above.has() ? above.get().points : 0; });
  world.run([](Health& health, Via<Leader, Armour> above) { health.points += above.has() ? above.get().points : 0; });
  EXPECT_EQ(world.get<Health>(page).points, 3);
  EXPECT_EQ(world.get<Health>(earl).points, 7);

  const Holders vassals = world.holders<Leader>(king);
  EXPECT_EQ(std::vector(vassals.begin(), vassals.end()), (std::vector{duke, earl}));
  Holders next = vassals.begin();
  EXPECT_EQ(*next++, duke);
  EXPECT_TRUE(++next == Holders());
  EXPECT_FALSE(world.try_destroy(duke));

  const ComponentId leader = world.component<Leader>();
  world.add_reference(leader, {.on_target_destroyed = OnTargetDestroyed::destroy_holder});
  world.destroy(duke);
  EXPECT_FALSE(world.contains(page));
  world.add_reference(leader, {.on_target_destroyed = OnTargetDestroyed::remove_reference, .allow_cycles = true});
  EXPECT_TRUE(world.info(leader).reference.value().allow_cycles);
  world.add(king, Leader{earl});
  world.destroy(king);
  EXPECT_TRUE(world.holders(leader, earl).empty());
  EXPECT_FALSE(world.has<Leader>(earl));
}

TEST_F(Entities, IndexesFindByValue) {
  const Entity knight = world.spawn(Health{3});
  world.spawn(Health{3}, Enemy{});
  const Index<Health> friends = world.add_index<Health>("friends", world.filter<Without<Enemy>>());
  const AnyIndex all = world.add_index("all", std::array{world.component<Health>()});
  world.run([&] { EXPECT_TRUE(std::ranges::equal(friends.find(Health{3}), std::array{knight})); },
            {.indexes = {friends}});
  EXPECT_EQ(all.find_bytes(std::array{bytes_of(3)}).size(), 2u);
  world.remove_index("all");
  EXPECT_THROW(world.remove_index("all"), Error);
}

TEST_F(Entities, RulesDeriveComponents) {
  const Entity knight = world.spawn(Health{3});
  world.add_rule<Enemy>("hostile", world.filter<Health>());
  EXPECT_TRUE(world.has<Enemy>(knight));
  EXPECT_EQ(world.info(world.component<Enemy>()).rule, "hostile");
  world.add_rule("armour", [](const Health& health) { return Armour{2 * health.points}; });
  world.sync();
  EXPECT_EQ(world.get<Armour>(knight).points, 6);
  world.remove_rule("armour");
  world.add_rule("armour", world.filter<Health>(), Armour{8});
  EXPECT_EQ(world.get<Armour>(knight).points, 8);
  world.remove_rule("armour");
  world.add_rule("armour", world.component<Armour>(), world.filter<Health>(), bytes_of(9));
  EXPECT_EQ(world.get<Armour>(knight).points, 9);
}

TEST_F(Entities, FinalizersHearOfChanges) {
  std::string typed;
  std::string untyped;
  world.add_finalizer<Health>("typed", [&](const Changes& changes) {
    const Entity entity = changes.entities()[0];
    if (changes.added<Health>()) changes.commands().add(entity, Enemy{});
    if (changes.changed<Health>()) typed += "~";
    if (changes.removed<Health>()) typed += std::to_string(changes.removed_value<Health>(entity).points);
  });
  const ComponentId health = world.component<Health>();
  world.add_finalizer("untyped", std::array{health}, [&](const AnyChanges& changes) {
    if (changes.added(health)) untyped += "+";
    if (changes.changed(health)) untyped += "~";
    if (changes.destroyed() && changes.removed(health)) {
      untyped += std::to_string(changes.removed_bytes(changes.entities()[0], health).size());
    }
  });
  const Entity orc = world.spawn(Health{1});
  world.sync();
  EXPECT_TRUE(world.has<Enemy>(orc));
  world.set(orc, Health{7});
  world.sync();
  world.destroy(orc);
  world.sync();
  world.remove_finalizer("untyped");
  world.spawn(Health{});
  world.sync();
  EXPECT_EQ(typed, "~7");
  EXPECT_EQ(untyped, "+~4");
}

}  // namespace compat::entities
