#include "ecs/entity_table.hpp"
#include "ecs/fixture.hpp"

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
