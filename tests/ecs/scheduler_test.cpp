#include <chrono>

#include "ecs/fixture.hpp"

namespace throng::test {
namespace {

/// Every feature at once, over enough entities for each system to be split.
std::uint64_t hash_after_busy_frames(World world) {
  world.add_reference<Parent>({OnTargetDestroyed::destroy_holder});
  world.add_reference<Ally>({.allow_cycles = true});
  world.add_rule<Moving>("moving", world.filter<B, Without<Frozen>>());
  world.add_rule("sum", [](const B& b, Optional<A> a) { return Sum{b.value + (a.has() ? a.get().value : 0)}; });
  const auto by_b = world.add_index<B>("by b", world.filter<Moving>());
  world.set_resource(Sum{});
  for (int i = 0; i < 4500; ++i) world.spawn(A{i}, Parent{world.spawn(A{i * 7}, B{i % 500})});

  world.add_system("stir", [](Entity self, B& b) { b.value = (b.value * 31 + static_cast<int>(self.index)) % 499; });
  world.add_system("inherit",
                   [](A& a, Up<Parent, A> up) { a.value = (a.value * 5 + (up.has() ? up.get().value : 1)) % 9973; });
  const auto befriend = [by_b](Entity self, const A& a, Lookup<Sum> sums, Commands commands) {
    const std::span<const Entity> found = by_b.find({a.value % 4000});
    if (!found.empty()) commands.add(self, Ally{sums.get(found.back()).value, found.front()});
  };
  world.add_system("befriend", befriend, {.indexes = {by_b}});
  world.add_system("churn", [](Entity self, const A& a, const B& b, Commands commands) {
    if (b.value == 1) commands.add(self, Frozen{});
    if (b.value == 2) commands.remove<Frozen, Ally>(self);
    if (b.value < 490) return;
    const Entity heir = commands.spawn(A{a.value + 1}, B{b.value});
    commands.add(commands.spawn(A{}, Parent{heir}), Name::of(self.index));
    commands.destroy(self);
  });
  world.add_finalizer<Name>("tally", [&world](const Changes& changes) {
    int& tally = world.edit_resource<Sum>().value;
    for (const Entity entity : changes.entities()) tally = (tally * 3 + static_cast<int>(entity.index)) % 100'003;
  });
  const std::uint64_t before = world.hash();
  for (int frame = 0; frame < 100; ++frame) world.step();
  EXPECT_NE(world.hash(), before);
  EXPECT_GT(world.count<Name>(), 1000u);
  return world.hash();
}

}  // namespace

TEST(Scheduler, GivesTheSameWorldForAnyNumberOfWorkers) {
  const std::uint64_t alone = hash_after_busy_frames(world_with(0));
  for (const int workers : {1, 2, 8}) EXPECT_EQ(hash_after_busy_frames(world_with(workers)), alone) << workers;
}

TEST(Scheduler, SharesAStageWhereAccessAllows) {
  World world;
  world.add_system("write a", [](A&) {});
  world.add_system("write b", [](B&, Has<A>, Commands) {});
  world.add_system("look up a", [](Entity, Lookup<A>) {});
  world.add_system("read a", [](std::span<const A>) {});
  world.add_system("resource a", [](Resource<A&>) {});
  world.add_system("write a again", [](Optional<A&>) {});
  world.add_system("elsewhere", [](A&) {}, {.schedule = "draw"});
  world.add_system("after a sync", [](const Sum&) {}, {.sync_before = true});
  world.add_system("world", [](World&) {});
  std::vector<std::uint32_t> stages;
  for (const SystemInfo& system : world.systems()) stages.push_back(system.stage);
  EXPECT_THAT(stages, ElementsAre(0, 0, 1, 1, 0, 2, 0, 3, 4));
  EXPECT_TRUE(fails([&] { world.step("drew"); }, ErrorCode::not_found, {"'drew'"}));
}

TEST(Scheduler, RunsSystemsAndTheirChunksAtTheSameTime) {
  World world = world_with(3);
  world.spawn_many(8192, A{}, B{});
  std::atomic<int> arrived = 0;
  std::atomic<int> met = 0;
  const auto meet = [&] {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    for (++arrived; arrived < 4 && std::chrono::steady_clock::now() < deadline;) std::this_thread::yield();
    met += arrived == 4 ? 1 : 0;
  };
  world.add_system("a", [&](std::span<A>) { meet(); });
  world.add_system("b", [&](std::span<B>) { meet(); });
  world.step();
  EXPECT_EQ(met, 4);
}

TEST(Scheduler, ResolvesProvisionalEntitiesInSystemAndRowOrder) {
  World world = world_with(4);
  std::vector<Entity> sources(10'000);
  world.spawn_many(sources, A{}, B{});
  world.add_system("delays the next", [](A&) {});
  world.add_system("first", [](Entity self, const A&, Commands commands) {
    const Entity made = commands.spawn(Parent{self});
    if (is_provisional(made)) commands.add(self, Ally{0, made});
  });
  world.add_system("second, which runs earlier",
                   [](Entity self, const B&, Commands commands) { commands.add(commands.spawn(), Parent{self}); });
  world.step();
  for (std::uint32_t i = 0; i < 10'000; ++i) {
    ASSERT_EQ(world.get<Ally>(sources[i]).target, (Entity{10'000 + i, 1}));
    ASSERT_EQ(world.get<Parent>({20'000 + i, 1}).target, sources[i]);
  }
  Entity real;
  world.run([&](Commands commands) { real = commands.spawn(Sum{4}); });
  EXPECT_EQ(world.get<Sum>(real).value, 4);
}

TEST(Scheduler, AProvisionalEntityIsDeadAfterItsSyncPoint) {
  World world = world_with(0);
  world.spawn(A{});
  Entity kept;
  world.run([&](const A&, Commands commands) { kept = commands.spawn(); });
  world.commands().spawn();
  world.commands().add(kept, B{});
  world.sync();
  EXPECT_EQ(world.count<B>(), 0u);
  EXPECT_TRUE(fails([&] { world.destroy(kept); }, ErrorCode::stale_handle, {"provisional"}));
}

TEST(Scheduler, AnExceptionDropsItsSystemsCommandsAndNamesIt) {
  World world = world_with(2);
  world.spawn_many(10'000, A{});
  const auto life = std::make_shared<int>();
  world.add_system("faulty", [&](Entity self, A&, Commands commands) {
    commands.spawn(Token{life});
    if (self.index % 4096 == 5) throw std::out_of_range("row " + std::to_string(self.index));
  });
  world.add_system("sound", [](Entity self, Has<A>, Commands commands) { commands.add(self, B{}); });
  world.add_system("later", [](A& a) { a.value = 1; });
  try {
    world.step();
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "system 'faulty': row 5");
    EXPECT_EQ(error.code(), ErrorCode::system_failed);
    EXPECT_THROW(std::rethrow_if_nested(error), std::out_of_range);
  }
  EXPECT_EQ(life.use_count(), 1);
  EXPECT_EQ(world.count<B>() + world.count<Token>() + world.get<A>({0, 1}).value, 10'000u);
  world.remove_system("faulty");
  world.step();
  EXPECT_EQ(world.get<A>({0, 1}).value, 1);
}

TEST(Scheduler, AnExceptionDropsTheCommandsOfWhatItsSystemCalled) {
  World world = world_with(0);
  const Entity entity = world.spawn(A{});
  const auto nest_and_throw = [&] {
    world.each([](Entity self, Commands commands) { commands.add(self, B{}); });
    world.run([](Entity self, Commands commands) { commands.destroy(self); });
    world.commands().spawn(Sum{});
    throw std::runtime_error("late");
  };
  world.add_system("earlier", [](Entity self, Has<A>, Commands commands) { commands.add(self, Frozen{}); });
  world.add_system("outer", [&](World&) { nest_and_throw(); });
  EXPECT_TRUE(fails([&] { world.step(); }, ErrorCode::system_failed, {"system 'outer': late"}));
  world.add_finalizer<A>("finalizer", [&](const Changes&) { nest_and_throw(); });
  world.set(entity, A{1});
  EXPECT_TRUE(fails([&] { world.sync(); }, ErrorCode::system_failed, {"finalizer 'finalizer': late"}));
  world.sync();
  EXPECT_TRUE((world.has<A, Frozen>(entity)));
  EXPECT_EQ(world.count<B>(), 0u);
  EXPECT_EQ(world.count<Sum>(), 2u);
}

TEST(Scheduler, AnExecutorThatThrowsFailsTheSystemsThatItHad) {
  struct Faltering : Executor {
    void run(std::uint32_t count, FunctionRef<void(std::uint32_t)> task) override {
      for (std::uint32_t i = 0; i < count; ++i) {
        if (i == 1 && faulty) throw std::runtime_error("no fibres left");
        task(i);
      }
    }
    bool faulty = false;
  };
  const auto executor = std::make_shared<Faltering>();
  World world({.executor = executor});
  world.spawn_many(8192, A{});
  const auto index = world.add_index<A>("by a");
  EXPECT_EQ(index.find({0}).size(), 8192u);
  world.add_system("count", [](Entity self, A& a, Commands commands) {
    ++a.value;
    commands.add(self, B{});
  });
  executor->faulty = true;
  EXPECT_TRUE(fails([&] { world.step(); }, ErrorCode::system_failed, {"system 'count': no fibres left"}));
  EXPECT_EQ(world.count<B>(), 0u);
  EXPECT_THROW((void)index.find({1}), std::runtime_error);
  executor->faulty = false;
  EXPECT_EQ(index.find({1}).size(), 4096u);
  world.step();
  EXPECT_EQ(world.count<B>(), 8192u);
}

TEST(Scheduler, SystemsWriteADerivedValueOnlyIfItsRuleHasNoFunction) {
  World world = world_with(0);
  world.add_rule<B>("b", world.filter<A>());
  world.add_rule("sum", [](const B& b) { return Sum{b.value + 1}; });
  const Entity entity = world.spawn(A{});
  world.add_system("writes b", [](B& b) { b.value = 5; });
  world.step();
  EXPECT_EQ(world.get<Sum>(entity).value, 6);
  const ErrorCode refused = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails([&] { world.each([](Optional<Sum&>) {}); }, refused, {"rule 'sum'"}));
  EXPECT_TRUE(
      fails([&] { world.run([](AnyChunk) {}, {.writes = {world.component<Sum>()}}); }, refused, {"rule 'sum'"}));
  EXPECT_TRUE(fails([&] { (void)world.edit<B>(entity); }, refused, {"rule 'b'"}));
  EXPECT_TRUE(fails([&] { world.patch_bytes(entity, world.component<B>(), 0, bytes_of(1)); }, refused, {"rule 'b'"}));
  world.add_rule("b", [](const A& a) { return B{a.value}; });
  EXPECT_TRUE(fails([&] { world.step(); }, refused, {"system 'writes b'", "rule 'b'"}));
}

TEST(Scheduler, RefusesWhatWouldRaceOrMoveRows) {
  World world = world_with(2);
  const Entity entity = world.spawn(A{});
  world.each([&](const A&) {
    EXPECT_TRUE(fails([&] { world.spawn(); }, ErrorCode::invalid_state, {"cannot spawn", "Commands"}));
    EXPECT_FALSE(world.try_add(entity, B{}) || world.try_remove<A>(entity) || world.try_destroy(entity));
    EXPECT_FALSE(world.try_step() || world.try_sync());
    world.each<A&>([](auto& a) { a.value = 2; });
  });
  EXPECT_TRUE(fails([&] { world.run([&](const A&) { world.set(entity, A{3}); }); }, ErrorCode::invalid_state));
  EXPECT_TRUE(fails([&] { world.run([](A&, Lookup<A>) {}); }, ErrorCode::invalid_argument, {"writes A and reads it"}));
  EXPECT_TRUE(fails([&] { world.run([](Via<Parent, A>) {}); }, ErrorCode::invalid_argument, {"add_reference<Parent>"}));
  EXPECT_EQ(world.get<A>(entity).value, 2);
}

TEST(Scheduler, ChangedSeesTheChunksThatOthersHadWriteAccessTo) {
  World world = world_with(2);
  std::vector<Entity> all(3 * 4096);
  world.spawn_many(all, A{}, B{});
  std::atomic<int> chunks = 0;
  world.add_system(
      "watch", [&](std::span<A>, Optional<std::span<const Sum>> sums, Changed<A>) { chunks += sums.has() ? 100 : 1; });
  const auto seen = [&] {
    world.run_system("watch");
    return chunks.exchange(0);
  };
  EXPECT_EQ(seen(), 3);
  world.run([](const A&, B&) {});
  EXPECT_EQ(seen(), 0);
  world.set(all[5000], A{1});
  EXPECT_EQ(seen(), 1);
  world.run([](A&) {});
  EXPECT_EQ(seen(), 3);
  // The last row has changed, and then fills a gap in the first chunk.
  (void)world.edit<A>(all.back());
  world.add(all.front(), Sum{});
  EXPECT_EQ(seen(), 102);
}

TEST(Scheduler, ASyncPointShowsCommandsToLaterSystemsAndReplacingFreesTheOld) {
  World world = world_with(0);
  const auto life = std::make_shared<int>();
  world.add_system("spawn", [life](Commands commands) { commands.spawn(A{1}); });
  world.add_system("double", [life](A& a) { a.value *= 2; }, {.sync_before = true});
  world.add_system("spawn", [](Commands commands) { commands.spawn(A{3}); });
  world.step();
  EXPECT_EQ(world.get<A>(world.select<A>().at(0)).value * world.size(), 6u);
  world.remove_system("double");
  EXPECT_EQ(life.use_count(), 1);
}

TEST(Scheduler, BuildsTheSameIndexInParallel) {
  World world = world_with(4);
  std::vector<Entity> all(40'000);
  world.spawn_many(all, A{});
  const auto index = world.add_index<A>("by a");
  for (const int keys : {1000, 7}) {
    world.run([keys](Entity self, A& a) { a.value = static_cast<int>(self.index) % keys; });
    std::vector<std::vector<Entity>> expected(keys + 1);
    for (const Entity entity : all) expected[entity.index % keys].push_back(entity);
    for (int key = 0; key <= keys; ++key) ASSERT_EQ(listed(index.find({key})), expected[key]);
  }
}

}  // namespace throng::test
