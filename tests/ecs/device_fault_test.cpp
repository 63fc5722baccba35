#include "ecs/device_world.hpp"
#include "support/fault_driver.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

TEST(DeviceFaults, AfterLossTheCpusCopiesStandAndTheWorldSaysWhichAreOld) {
  FaultDriver driver;
  DeviceWorld on(driver.options());
  World& world = on.world;
  const std::vector<Entity> entities = on.spawn_numbered(10, B{1}, Pair{});
  const Entity overwritten = world.spawn(A{}, Frozen{});
  world.set_resource(Sum{3});
  on.add_on_gpu<A>(100);
  on.add_on_gpu<B>(100);
  EXPECT_EQ(world.get<B>(entities[0]).value, 101);
  on.add_to_resource_on_gpu<Sum>(1);
  world.set(entities[2], A{-2});
  world.set(overwritten, A{-1});
  world.prefetch<A>();
  EXPECT_THAT(world.lost_components(), IsEmpty());

  driver.lost = true;
  EXPECT_EQ(world.get<A>(entities[1]).value, 1);
  EXPECT_THAT(world.lost_components(), ElementsAre(world.component<A>(), world.component<Sum>()));
  const std::vector<ArchetypeInfo> archetypes = world.archetypes();
  EXPECT_THAT((std::array{archetypes[0].columns[0].lost, archetypes[0].columns[1].lost, archetypes[1].columns[0].lost}),
              ElementsAre(true, false, false));
  EXPECT_TRUE(fails([&] { on.add_on_gpu<B>(1); }, ErrorCode::device_lost));
  EXPECT_TRUE(fails([&] { on.coherence().use_slots(); }, ErrorCode::device_lost));

  world.set_strict(true);
  world.destroy(entities[0]);
  on.spawn_numbered(2 * chunk_rows, B{}, Pair{});
  world.run([](A& a, const B& b, Resource<Sum> sum) { a.value += b.value + sum->value; });
  EXPECT_EQ(world.get<A>(entities[2]).value, -2 + 101 + 3);
  world.load(world.save());
  EXPECT_EQ(world.get<A>(entities[9]).value, 9 + 101 + 3);
  EXPECT_THAT(world.lost_components(), IsEmpty());
}

TEST(DeviceFaults, AnAnswerThatWasNeverWrittenCountsAsLoss) {
  for (const bool by_prefetch : {false, true}) {
    FaultDriver driver;
    DeviceWorld on(driver.options());
    const Entity entity = on.world.spawn(A{7});
    on.add_on_gpu<A>(1);
    on.gpu.wait();
    if (by_prefetch) on.world.prefetch<A>();
    driver.skip_next_submission = true;
    EXPECT_EQ(on.world.get<A>(entity).value, 7);
    EXPECT_THAT(on.world.lost_components(), ElementsAre(on.world.component<A>()));
    EXPECT_TRUE(fails([&] { on.add_on_gpu<A>(1); }, ErrorCode::device_lost, {"without writing"}));
  }
}

TEST(DeviceFaults, AColumnOverTheBudgetSaysAllThatItNeedsAndTakesNothing) {
  DeviceWorld on(for_tests({.memory_budget = 256 << 10}));
  const std::vector<Entity> entities = on.spawn_numbered(32 * chunk_rows);
  const Entity small = on.world.spawn(B{1});
  EXPECT_TRUE(fails([&] { on.add_on_gpu<A>(1); }, ErrorCode::out_of_memory, {"component A needs 512 KiB", "256 KiB"}));
  EXPECT_EQ(on.gpu.memory().used_bytes, 0);
  on.add_on_gpu<B>(1);
  EXPECT_EQ(on.world.get<B>(small).value, 2);
  EXPECT_EQ(on.world.get<A>(entities.back()).value, 32 * chunk_rows - 1);
}

TEST(DeviceFaults, CommandsOverTheBudgetNameTheirSystemAndWaitForRoom) {
  DeviceWorld on(for_tests({.memory_budget = 256 << 10}));
  World& world = on.world;
  const Entity first = world.spawn(A{1});
  world.spawn_many(8 * chunk_rows, B{});
  on.add_on_gpu<A>(1);
  on.add_on_gpu<B>(1);
  world.add_system("breed", [](Commands commands) {
    for (std::uint32_t i = 0; i < 8 * chunk_rows; ++i) commands.spawn(A{5});
  });
  EXPECT_TRUE(
      fails([&] { world.step(); }, ErrorCode::out_of_memory, {"system 'breed'", "rows of A needs 128 KiB", "256 KiB"}));
  EXPECT_EQ(world.count<A>(), 1);
  world.destroy_all(world.filter<B>());
  world.trim();
  on.gpu.wait();
  world.sync();
  on.add_on_gpu<A>(1);
  EXPECT_EQ(world.count<A>(), 8 * chunk_rows + 1);
  EXPECT_EQ(world.get<A>(first).value, 3);
  EXPECT_EQ(world.get<A>(world.select<A>().back()).value, 6);
}

TEST(DeviceFaults, CommandsThatAStrictWorldCannotApplyAreKept) {
  DeviceWorld on;
  const Entity entity = on.world.spawn(A{1});
  int removed = 0;
  on.world.add_finalizer<A>("watch", [&](const Changes& changes) {
    if (changes.removed<A>()) removed = changes.removed_value<A>(entity).value;
  });
  on.add_on_gpu<A>(1);
  on.world.commands().destroy(entity);
  on.world.set_strict(true);
  EXPECT_TRUE(fails([&] { on.world.sync(); }, ErrorCode::invalid_state, {"destroy would wait"}));
  on.world.set_strict(false);
  on.world.sync();
  EXPECT_EQ(removed, 2);
}

TEST(DeviceFaults, ASystemThatThrowsLosesNoMark) {
  DeviceWorld on;
  const std::vector<Entity> entities = on.spawn_numbered(3);
  on.add_on_gpu<A>(10);
  const auto write_one = [](A& a) {
    a.value = -5;
    throw std::runtime_error("after one row");
  };
  EXPECT_TRUE(fails([&] { on.world.run(write_one); }, ErrorCode::system_failed));
  on.add_on_gpu<A>(10);
  EXPECT_EQ(on.world.get<A>(entities[0]).value, 5);
  EXPECT_EQ(on.world.get<A>(entities[1]).value, 21);
}

/// Each call either works or throws having changed nothing, so doing it again must lead to the same end.
TEST(DeviceFaults, RunningOutOfMemoryAtAnyPointLosesNothing) {
  FaultDriver driver;
  DeviceWorld on(driver.options());
  World& world = on.world;
  const auto again_if_it_fails = [](FunctionRef<void()> call) {
    try {
      call();
    } catch (const std::exception&) {
      call();
    }
  };
  for (const bool in_driver : {false, true}) {
    for (int nth = 0, reached = 1; reached != 0; ++nth) {
      const std::vector<Entity> entities = on.spawn_numbered(100);
      const ComponentId tag = world.tag("tag " + std::to_string(nth) + (in_driver ? "d" : "h"));
      on.add_on_gpu<A>(100);
      int values[3] = {};
      const auto work = [&] {
        again_if_it_fails([&] { world.set(entities[5], A{-5}); });
        again_if_it_fails([&] { world.add_bytes(entities[3], tag, {}); });
        again_if_it_fails([&] { world.destroy(std::span(entities).first(3)); });
        again_if_it_fails([&] { world.destroy(std::span(entities).subspan(10, 40)); });
        again_if_it_fails([&] { world.prefetch<A>({.with = {tag}}); });
        again_if_it_fails([&] { on.read_on_gpu<A>(); });
        again_if_it_fails([&] { values[0] = world.get<A>(entities[3]).value; });
        again_if_it_fails([&] { values[1] = world.get<A>(entities[5]).value; });
        again_if_it_fails([&] { values[2] = world.get<A>(entities[99]).value; });
      };
      if (in_driver) {
        driver.calls_until_failure = nth;
        work();
        reached = std::exchange(driver.calls_until_failure, std::nullopt) ? 0 : 1;
      } else {
        reached = fail_allocation(nth, work) ? 1 : 0;
      }
      ASSERT_THAT(values, ElementsAre(103, -5, 199)) << nth;
      world.destroy_all();
    }
  }
}

}  // namespace
}  // namespace throng::test
