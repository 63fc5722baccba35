#include "ecs/fixture.hpp"

namespace throng::test {

TEST(Components, MistakesAreNamedAndChangeNothing) {
  World world;
  const Entity entity = world.spawn(A{1});
  EXPECT_TRUE(fails([&] { (void)world.get<B>(entity); }, ErrorCode::not_found, {"entity 0:1 has no B"}));
  EXPECT_TRUE(fails([&] { world.set(entity, A{2}, B{2}); }, ErrorCode::not_found, {"no B"}));
  EXPECT_TRUE(fails([&] { world.spawn(A{}, A{}); }, ErrorCode::invalid_argument, {"A is given twice"}));
  EXPECT_TRUE(fails([&] { world.spawn_many(3, std::vector<A>(2)); }, ErrorCode::invalid_argument, {"2 values of A"}));
  EXPECT_TRUE(fails([&] { (void)world.info(ComponentId{99}); }, ErrorCode::invalid_argument, {"99"}));
  EXPECT_TRUE(fails([&] { world.tag("A"); }, ErrorCode::invalid_argument, {"it is a tag, not described"}));
  EXPECT_EQ(world.get<A>(entity).value, 1);
  EXPECT_EQ(world.size(), 1u);
}

namespace player {
struct Vigour {
  int points = 0;
};
THRONG_FIELDS(Vigour, points);
struct Marked {};
THRONG_COMPONENT(Marked);
}  // namespace player

namespace shield {
struct Vigour {
  int points = 0;
};
THRONG_FIELDS(Vigour, points);
struct Marked {};
THRONG_COMPONENT(Marked);
}  // namespace shield

namespace {
struct Secret {
  int number = 0;
};
THRONG_FIELDS(Secret, number);
}  // namespace

void add_secret_of_other_unit(World& world, Entity entity);

TEST(Components, TwoTypesOfOneNameAreRefused) {
  World world;
  const Entity entity = world.spawn(player::Vigour{100}, player::Marked{}, Secret{1});
  world.add(entity, player::Vigour{100});
  const auto is_refused = [](FunctionRef<void()> call) {
    return fails(call, ErrorCode::invalid_argument, {"throng::test::player::", "throng::test::shield::"});
  };
  EXPECT_TRUE(is_refused([&] { world.add(entity, shield::Vigour{5}); }));
  EXPECT_TRUE(is_refused([&] { (void)world.get<shield::Vigour>(entity); }));
  EXPECT_TRUE(is_refused([&] { (void)world.count<shield::Marked>(); }));
  EXPECT_TRUE(is_refused([&] { world.each([](shield::Vigour& vigour) { vigour.points = 0; }); }));
  EXPECT_TRUE(fails([&] { add_secret_of_other_unit(world, entity); }, ErrorCode::invalid_argument, {"other_unit.cpp"}));
  EXPECT_EQ(world.get<player::Vigour>(entity).points, 100);
  EXPECT_EQ(world.get<Secret>(entity).number, 1);

  World moved;
  moved.load(world.save());
  EXPECT_EQ(moved.get<shield::Vigour>(entity).points, 100) << "a type can change its namespace between saves";
}

TEST(Components, IdsAndFiltersOfAnotherWorldAreRefused) {
  World other;
  other.spawn(A{}, B{});
  World world;
  const Entity entity = world.spawn(B{1}, A{2});
  world.add_bytes(entity, world.component<B>(), bytes_of(1));
  const Filter filter = other.filter<A>();
  const ComponentId id = other.component<A>();
  const auto is_refused = [](FunctionRef<void()> call) {
    return fails(call, ErrorCode::invalid_argument, {"another world"});
  };
  EXPECT_TRUE(is_refused([&] { world.destroy_all(filter); }));
  EXPECT_TRUE(is_refused([&] { (void)world.count(filter); }));
  EXPECT_TRUE(is_refused([&] { (void)world.select(Filter{.without = {id}}); }));
  EXPECT_TRUE(is_refused([&] { world.each([](B& b) { b.value = 0; }, {.filter = filter}); }));
  EXPECT_TRUE(is_refused([&] { (void)world.add_index<B>("by b", filter); }));
  EXPECT_TRUE(is_refused([&] { world.add_rule<Frozen>("frozen", filter); }));
  EXPECT_TRUE(is_refused([&] { (void)world.has(entity, id); }));
  EXPECT_TRUE(is_refused([&] { world.add_bytes(entity, id, bytes_of(7)); }));
  EXPECT_TRUE(is_refused([&] { world.remove(entity, id); }));
  EXPECT_TRUE(is_refused([&] { world.commands().remove(entity, id); }));
  EXPECT_EQ(std::pair(world.get<B>(entity).value, world.get<A>(entity).value), std::pair(1, 2));
}

TEST(Components, CpuOnlyValuesLiveExactlyAsLongAsTheirOwners) {
  const auto life = std::make_shared<int>();
  {
    World world;
    std::vector<Entity> all(5000);
    for (Entity& entity : all) entity = world.spawn(Token{life});
    for (int i = 0; i < 5000; i += 2) world.add(all[i], A{i});
    EXPECT_EQ(life.use_count(), 1 + 5000);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&world.get<Token>(all[7])) % 128, 0u);
    world.destroy(std::span(all).first(1000));
    world.remove<Token>(all[1000]);
    world.set(all[1001], Token{});
    EXPECT_EQ(life.use_count(), 1 + 3998);
    world.set_resource(Token{life});
    world.commands().spawn(Token{life});
    EXPECT_EQ(life.use_count(), 1 + 4000);
  }
  EXPECT_EQ(life.use_count(), 1);
}

struct Fragile {
  explicit Fragile(std::shared_ptr<int> left) : copies_left(std::move(left)) {}
  Fragile(Fragile&&) noexcept = default;
  Fragile(const Fragile& other) : copies_left(other.copies_left) {
    if (--*copies_left < 0) throw std::runtime_error("no more copies");
  }
  std::shared_ptr<int> copies_left;
};
THRONG_COMPONENT(Fragile);

TEST(Components, ABulkSpawnWhoseCopyThrowsLeavesNothingBehind) {
  World world;
  const auto left = std::make_shared<int>(5000);
  EXPECT_THROW(world.spawn_many(6000, A{}, Fragile(left), Name::of(1)), std::runtime_error);
  EXPECT_EQ(left.use_count(), 1);
  EXPECT_EQ(world.spawn(), (Entity{0, 1}));
}

TEST(Components, ListsServeSpawnAddRemoveAndQueries) {
  using Pair = Components<A, B>;
  using Statue = Components<Pair, Frozen>;
  World world;
  const Entity statue = world.spawn(Statue{{{1}, {2}}, {}}, Name::of(3));
  const Entity other = world.spawn();
  world.add(other, Pair{{4}, {5}});
  EXPECT_EQ(world.get<B>(statue).value + world.get<A>(other).value, 6);
  EXPECT_THAT((world.select<Pair, Without<Frozen>>()), ElementsAre(other));
  world.each([&](Entity self, Has<Statue>) { EXPECT_EQ(self, statue); });
  world.spawn_many(10, Statue{});
  EXPECT_EQ(world.count<Statue>(), 11u);
  world.remove<Statue>(statue);
  EXPECT_THAT(world.components(statue), ElementsAre(world.component<Name>()));
}

TEST(Components, BulkSpawnTakesOneValueOrOneEach) {
  World world;
  std::vector<A> values(10'000);
  for (int i = 0; i < 10'000; ++i) values[i].value = i;
  std::vector<Entity> all(values.size());
  world.spawn(A{-1}, B{}, Frozen{});
  world.spawn_many(all, values, B{7}, Frozen{});
  for (int i = 0; i < 10'000; ++i) ASSERT_EQ(world.get<A>(all[i]).value * world.get<B>(all[i]).value, i * 7);
  world.spawn(A{});
  world.destroy_all(world.filter<Frozen>());
  EXPECT_EQ(world.size(), 1u);
}

TEST(Components, BulkSpawnCanCopyTheWorldsOwnValues) {
  World world;
  const Entity pattern = world.spawn(A{7}, Name::of(7));
  std::vector<Entity> copies(100);
  world.spawn_many(copies, world.get<A>(pattern), world.get<Name>(pattern));
  world.spawn_many(5000, world.get<A>(pattern), world.get<Name>(pattern));
  EXPECT_EQ(world.size(), 5101u);
  world.each([](const A& a, const Name& name) { ASSERT_TRUE(a.value == 7 && name.text == Name::of(7).text); });
}

template <std::size_t Words>
using Wide = std::array<int, Words>;
struct W2 {
  Wide<2> words;
};
THRONG_FIELDS(W2, words);
struct W3 {
  Wide<3> words;
};
THRONG_FIELDS(W3, words);
struct W4 {
  Wide<4> words;
};
THRONG_FIELDS(W4, words);
struct W5 {
  Wide<5> words;
};
THRONG_FIELDS(W5, words);

TEST(Components, ValuesOfEverySizeFollowTheirEntityBetweenArchetypes) {
  World world;
  std::vector<Entity> all(9000);
  for (int i = 0; i < 9000; ++i) all[i] = world.spawn(A{i}, W2{{i, 2}}, W3{{i, 2, -i}}, W4{{i, 2, 3, -i}});
  for (int i = 0; i < 9000; i += 5) world.add(all[i], W5{{i, 2, 3, 4, -i}});
  for (int i = 0; i < 9000; i += 2) world.add(all[i], B{-i}, A{i + 1});
  for (int i = 0; i < 9000; i += 3) world.remove<W3>(all[i]);
  for (int i = 0; i < 9000; i += 55) world.remove<W5>(all[i]);
  for (int i = 0; i < 9000; i += 7) world.destroy(all[i]);
  for (int i = 0; i < 9000; ++i) {
    ASSERT_EQ(world.contains(all[i]), i % 7 != 0);
    if (i % 7 == 0) continue;
    ASSERT_EQ(world.get<A>(all[i]).value, i % 2 == 0 ? i + 1 : i);
    ASSERT_EQ(world.get<W2>(all[i]).words, (Wide<2>{i, 2}));
    ASSERT_EQ(world.get<W4>(all[i]).words, (Wide<4>{i, 2, 3, -i}));
    ASSERT_TRUE(i % 2 != 0 ? !world.has<B>(all[i]) : world.get<B>(all[i]).value == -i);
    ASSERT_TRUE(i % 3 == 0 ? !world.has<W3>(all[i]) : world.get<W3>(all[i]).words == (Wide<3>{i, 2, -i}));
    ASSERT_TRUE(i % 5 != 0 || i % 11 == 0 ? !world.has<W5>(all[i])
                                          : world.get<W5>(all[i]).words == (Wide<5>{i, 2, 3, 4, -i}));
  }
  world.each([&](Entity self, const W2& w) { ASSERT_EQ(self, all[w.words[0]]); });
}

TEST(Components, ARunOfAddsGoesOnPastOtherChangesToItsArchetypes) {
  World world;
  std::vector<Entity> all;
  for (int i = 0; i < 30'000; ++i) {
    all.push_back(world.spawn(A{i}));
    if (i % 2 == 1) world.add(all[i / 2], B{-(i / 2)});
    if (i % 5 == 4) world.destroy(world.spawn(A{}, B{}));
    if (i % 9000 == 0) world.spawn_many(5000, A{}, B{});
  }
  for (int i = 0; i < 30'000; ++i) {
    ASSERT_EQ(world.get<A>(all[i]).value, i);
    ASSERT_TRUE(i < 15'000 ? world.get<B>(all[i]).value == -i : !world.has<B>(all[i]));
  }
}

TEST(Components, ASchemaMadeAtRunTimeIsTheSameComponentAsItsType) {
  World world;
  const ComponentId id = world.component(Schema::structure("A", {{"value", Schema::scalar(Scalar::int32)}}));
  std::array<Entity, 2> two;
  const std::array values{3, 4};
  world.spawn_bytes(two, std::array{id, world.tag("Frozen")},
                    std::array<std::span<const std::byte>, 2>{std::as_bytes(std::span(values))});
  world.run([id](AnyChunk chunk) { chunk.write(id)[4] = chunk.read(id)[0]; }, {.writes = {id}});
  world.patch_bytes(two[0], id, 0, bytes_of(9));
  EXPECT_EQ(world.get<A>(two[0]).value * 10 + world.get<A>(two[1]).value, 93);
  EXPECT_TRUE(world.has<Frozen>(two[1]));

  const auto sneak = [id](AnyChunk chunk) { (void)chunk.write(id); };
  EXPECT_TRUE(fails([&] { world.run(sneak, {.reads = {id}}); }, ErrorCode::invalid_state, {"A is not declared"}));
  EXPECT_TRUE(fails([&] { world.patch_bytes(two[0], id, 4, bytes_of(9)); }, ErrorCode::out_of_range));
  EXPECT_TRUE(
      fails([&] { world.add_bytes(two[0], id, bytes_of(9.0)); }, ErrorCode::invalid_argument, {"4 bytes, not 8"}));
  const Schema other = Schema::structure("A", {{"value", Schema::scalar(Scalar::float32)}});
  EXPECT_TRUE(fails([&] { world.component(other); }, ErrorCode::invalid_argument, {"A::value: it is float, not int"}));
}

}  // namespace throng::test
