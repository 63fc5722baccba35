#include <cstring>

#include "ecs/fixture.hpp"
#include "ecs/world/world_state.hpp"

namespace throng::test {
namespace {

namespace first_release {
struct Purse {
  int gold = 0;
  int gems = 0;
};
THRONG_FIELDS(Purse, gold, gems);
struct Trader {
  std::array<Purse, 2> purses;
  glm::vec3 stall{0};
};
THRONG_FIELDS(Trader, purses, stall);
}  // namespace first_release

namespace second_release {
struct Purse {
  int keys = 9;
  int coins = 0;
};
THRONG_FIELDS(Purse, keys, coins);
struct Trader {
  glm::vec2 stall{0};
  std::array<Purse, 2> purses;
};
THRONG_FIELDS(Trader, stall, purses);
struct Wallet {
  int gems = 0;
  int gold = 0;
};
THRONG_FIELDS(Wallet, gems, gold);
}  // namespace second_release

using Enumerators = std::vector<Schema::Enumerator>;

/// What a saved value of the one enum loads as in the other.
Result<int> migrated_enum(const Enumerators& from, const Enumerators& to, int value, const LoadOptions& options = {}) {
  World source;
  source.set_resource_bytes(source.component(Schema::enumeration("Gear", Scalar::int32, from)), bytes_of(value));
  World world;
  const ComponentId gear = world.component(Schema::enumeration("Gear", Scalar::int32, to));
  return detail::attempt([&] {
    world.load(source.save(), options);
    std::memcpy(&value, world.resource_bytes(gear).data(), sizeof(value));
    return value;
  });
}

::testing::AssertionResult is_refused_with(const Result<int>& result, std::string_view words) {
  return fails([&] { (void)result.value(); }, ErrorCode::unsupported, {words});
}

}  // namespace

TEST(Migration, AFieldThatIsGoneAtAnyDepthIsRefusedUntilTheUserSaysWhatWasMeant) {
  World source;
  const Entity trader = source.spawn(first_release::Trader{{{{1, 2}, {3, 4}}}, {5, 6, 7}});
  World world;
  const Entity before = world.spawn(second_release::Trader{{8, 8}});
  LoadOptions options;
  const auto is_refused = [&](std::string_view words) {
    return fails([&] { world.load(source.save(), options); }, ErrorCode::unsupported, {words});
  };
  EXPECT_TRUE(is_refused(R"({.drop = {"Purse.gold"}})"));
  options.rename = {{"Purse.gold", "cions"}};
  EXPECT_TRUE(is_refused("cions, which Purse does not have"));
  options.rename = {{"Purse.gold", "coins"}, {"Purse.gems", "coins"}};
  EXPECT_TRUE(is_refused("both load as coins"));
  options.rename.pop_back();
  EXPECT_TRUE(is_refused("Trader.purses[0].gems"));
  options.drop = {"Purse.gems"};
  EXPECT_TRUE(is_refused(R"({.drop = {"Trader.stall[2]"}})"));
  EXPECT_EQ(world.get<second_release::Trader>(before).stall.x, 8);

  options.drop.emplace_back("Trader.stall[2]");
  world.load(source.save(), options);
  const auto [stall, purses] = world.get<second_release::Trader>(trader);
  EXPECT_EQ(std::tuple(stall, purses[0].coins, purses[1].coins, purses[1].keys), std::tuple(glm::vec2(5, 6), 1, 3, 9));
  const std::uint64_t hash = world.hash();
  world.load(world.save(), options);
  EXPECT_EQ(world.hash(), hash) << "the options do nothing to a snapshot of today's types";
}

TEST(Migration, ReachesResourcesAndWaitingCommands) {
  using Kind = detail::ecs::OutputRecord::Kind;
  World source;
  const Entity entity = source.spawn(A{});
  detail::ecs::WorldState& state = detail::ecs::state_of(source);
  detail::ecs::System system;
  detail::ecs::KernelOutput& output = state.outputs.draft(system, 1);
  const first_release::Purse purse{500, 1};
  output.add(Kind::add, entity);
  output.add(Kind::value, state.registry.at(source.component<B>()), &purse);
  output.add(Kind::value, state.registry.at(source.component<first_release::Purse>()), &purse);
  state.outputs.send();
  World world;
  world.component<second_release::Purse>();
  EXPECT_TRUE(fails([&] { world.load(source.save()); }, ErrorCode::unsupported, {"Purse.gold"}));
  source.set_resource(first_release::Purse{70, 0});
  world.load(source.save(), {.rename = {{"Purse.gold", "coins"}}, .drop = {"Purse.gems", "B"}});
  world.step();
  world.step();
  EXPECT_EQ(world.get<second_release::Purse>(entity).coins, 500);
  EXPECT_EQ(world.resource<second_release::Purse>().coins, 70);
  EXPECT_FALSE(world.has<B>(entity));
}

TEST(Migration, ARenamedComponentIsRefusedUntilTheUserSaysWhatWasMeant) {
  World source;
  const Entity rich = source.spawn(first_release::Purse{500, 2}, A{1});
  const Entity poor = source.spawn(A{2});
  World world;
  world.spawn(second_release::Wallet{});
  EXPECT_TRUE(fails([&] { world.load(source.save()); }, ErrorCode::unsupported, {R"({{"Purse", "Wallet"}})"}));
  world.load(source.save(), {.rename = {{"Purse", "Wallet"}}});
  EXPECT_EQ(world.get<second_release::Wallet>(rich).gold, 500);
  world.load(source.save(), {.drop = {"Purse"}});
  EXPECT_THAT(world.select<A>(), ::testing::UnorderedElementsAre(rich, poor));
  EXPECT_EQ(world.components(rich).size(), 1u);
  EXPECT_FALSE(world.find_component("Purse"));

  source.component<second_release::Wallet>();
  world.load(source.save());
  EXPECT_EQ(world.get<first_release::Purse>(rich).gold, 500) << "the saving program had both";
}

TEST(Migration, ARenamedTagIsRefusedWhereASystemAwaitsIt) {
  World source;
  const Entity entity = source.spawn(A{}, Frozen{});
  World world;
  world.add_system("count", [](A& a, Has<Moving>) { ++a.value; });
  EXPECT_TRUE(fails([&] { world.load(source.save()); }, ErrorCode::unsupported, {"Frozen", "Moving"}));
  world.load(source.save(), {.rename = {{"Frozen", "Moving"}}});
  world.step();
  EXPECT_EQ(world.get<A>(entity).value, 1);
}

TEST(Migration, FlagsAreMappedByNameBitByBit) {
  const Enumerators old{{"sword", 1}, {"shield", 2}, {"bow", 4}, {"cursed", INT32_MIN}};
  const Enumerators now{{"helmet", 1}, {"sword", 2}, {"shield", 4}, {"cursed", 8}, {"sling", INT32_MIN}};
  EXPECT_EQ(migrated_enum(old, now, 0).value(), 0);
  EXPECT_EQ(migrated_enum(old, now, 3).value(), 6);
  EXPECT_EQ(migrated_enum(old, now, INT32_MIN | 1).value(), 10);
  EXPECT_TRUE(is_refused_with(migrated_enum(old, now, 5), R"({.drop = {"Gear.bow"}})"));
  EXPECT_EQ(migrated_enum(old, now, 5, {.drop = {"Gear.bow"}}).value(), 2);
  EXPECT_EQ(migrated_enum(old, now, 5, {.rename = {{"Gear.bow", "sling"}}}).value(), INT32_MIN | 2);
  EXPECT_TRUE(is_refused_with(migrated_enum(old, now, 17), "no name"));
  EXPECT_EQ(migrated_enum(old, now, 17, {.rename = {{"Gear.16", "helmet"}}}).value(), 3);
}

TEST(Migration, ANameForSeveralFlagsCannotGainOne) {
  const Enumerators old{{"sword", 1}, {"shield", 2}, {"all", 3}};
  const Enumerators now{{"helmet", 1}, {"sword", 2}, {"shield", 4}, {"all", 7}};
  EXPECT_TRUE(is_refused_with(migrated_enum(old, now, 3), "more flags"));
  EXPECT_EQ(migrated_enum(old, now, 3, {.rename = {{"Gear.all", "sword|shield"}}}).value(), 6);
}

TEST(Migration, APlainValueKeepsItsNameAndANumberItsMeaning) {
  const Enumerators old{{"a", 0}, {"b", 1}, {"c", 2}, {"d", 3}};
  const Enumerators now{{"z", 0}, {"a", 1}, {"c", 3}, {"d", 4}, {"e", 5}};
  EXPECT_EQ(migrated_enum(old, now, 0).value(), 1);
  EXPECT_EQ(migrated_enum(old, now, 3).value(), 4);
  EXPECT_TRUE(is_refused_with(migrated_enum(old, now, 1), "Gear.b"));
  EXPECT_EQ(migrated_enum(old, now, 1, {.rename = {{"Gear.b", "e"}}}).value(), 5);
  EXPECT_EQ(migrated_enum(old, now, 64).value(), 64);
  EXPECT_TRUE(is_refused_with(migrated_enum(old, now, 5), "Gear."));
  EXPECT_TRUE(is_refused_with(migrated_enum({{"a", 1}}, {{"a", 0}}, 0), "no name"));
}

}  // namespace throng::test
