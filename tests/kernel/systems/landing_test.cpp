// When output takes effect with the default options, and who is given which events.

#include <map>
#include <numeric>

#include "habits.kernels.hpp"
#include "kernel/systems/fixture.hpp"
#include "support/heap.hpp"

namespace game {
namespace {

std::vector<int> calls_in(const World& world) {
  std::vector<int> numbers;
  for (const auto& event : world.events<Hit>()) numbers.push_back(event.value.points);
  return numbers;
}

TEST_P(OnEitherSide, EachAgentLeavesOnceAndIsCountedOnceHoweverTheKernelIsStarted) {
  world.add_system("named", habits::kernels::leave, side, KernelOptions{.schedule = "inner"});
  const auto by_step = [&] {
    world.add_system("default", habits::kernels::leave, side);
    world.step();
    world.remove_system("default");
  };
  const std::function<void()> ways[] = {by_step, [&] { world.run(habits::kernels::leave, side); },
                                        [&] { world.step("inner"); }, [&] { world.run_system("named"); },
                                        [&] { world.run(habits::kernels::leave, side), world.step(); }};
  for (const auto& way : ways) {
    world.destroy_all();
    populate(1000, [](int i) { return Health{1 + i % 10}; });
    std::size_t counted = 0;
    for (std::size_t round = 1; round <= 10; ++round) {
      way();
      counted += world.events<Hit>().size();
      ASSERT_EQ(counted, 100 * round);
      ASSERT_EQ(world.count<Shield>(), 100 * round);
      ASSERT_EQ(world.count<Health>(), 1000 - 100 * round);
    }
  }
}

TEST_P(OnEitherSide, ASystemAfterASyncPointSeesAKernelsCommandsInTheSameStep) {
  world.spawn(Health{0});
  std::vector<std::uint32_t> counts;
  const auto count = [&](World& all) { counts.push_back(all.size()); };
  world.add_system("reap", kernels::reap, side);
  world.add_system("before", count);
  world.add_system("after", count, {.sync_before = true});
  world.step();
  EXPECT_THAT(counts, ElementsAre(1u, 0u));
}

TEST_P(OnEitherSide, EveryReaderIsGivenEveryEventOnceWhereverItStands) {
  world.spawn(Depth{});
  std::map<std::string, std::vector<int>> seen;
  const auto reader = [&](const char* name) {
    return [&, name](World& all) {
      EXPECT_EQ(calls_in(all), calls_in(all));
      std::ranges::copy(calls_in(all), std::back_inserter(seen[name]));
    };
  };
  world.add_system("early", reader("early"));
  world.add_system("call", habits::kernels::call_out, side);
  world.add_system("late", reader("late"));
  for (int round = 0; round < 4; ++round) {
    world.run(habits::kernels::call_out, side);
    if (round % 2 == 0) reader("program")(world);
    world.step();
    reader("program")(world);
  }
  EXPECT_THAT(seen["early"], ElementsAre(1, 2, 3, 4, 5, 6, 7));
  EXPECT_THAT(seen["late"], ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
  EXPECT_EQ(seen["program"], seen["late"]);
}

TEST_P(OnEitherSide, AReadersFirstCallGivesWhatOthersHaveReadHoweverMuchRoomItHad) {
  world.spawn(Health{2});
  std::size_t early = 0;
  world.add_system("report", kernels::report, side, KernelOptions{.output_bytes = 65 << 20});
  world.add_system("early", [&](World& all) { early += all.events<Hit>().size(); });
  world.add_system("survey", kernels::survey, side);
  world.step();
  EXPECT_EQ(early, 2u);
  EXPECT_EQ(world.events<Hit>().size(), 2u);
}

TEST_P(OnEitherSide, AFinalizerThatIsCalledTwiceInAStepIsGivenAnEventOnce) {
  const Entity entity = world.spawn(Depth{}, Wind{});
  std::vector<std::size_t> counts;
  world.add_finalizer<Wind>("count", [&](const Changes& /*changes*/) { counts.push_back(calls_in(world).size()); });
  world.add_system("call", habits::kernels::call_out, side);
  world.add_system("gust", [&](World& all) { all.set(entity, Wind{1}), all.spawn(Wind{}); });
  world.add_system("calm", [&](World& all) { all.set(entity, Wind{2}); }, {.sync_before = true});
  world.step();
  EXPECT_GE(counts.size(), 2u);
  EXPECT_EQ(std::reduce(counts.begin(), counts.end()), 1u);
}

TEST_P(OnEitherSide, AReaderThatSkipsTicksIsGivenTheLast) {
  world.spawn(Depth{});
  world.add_system("call", habits::kernels::call_out, side);
  for (int tick = 0; tick < 5; ++tick) world.step();
  EXPECT_THAT(calls_in(world), ElementsAre(5));
}

TEST_F(OnTheGpu, EventsAndReductionsAreWaitedForOnlyWhenTheyAreRead) {
  world.spawn(Depth{}, Health{});
  world.add_system("call", habits::kernels::call_out, on_gpu);
  world.add_system("survey", kernels::survey, on_gpu);
  world.step();
  gpu.wait();
  const std::uint64_t before = gpu.statistics().waits;
  for (int tick = 1; tick < 10; ++tick) world.step();
  EXPECT_EQ(gpu.statistics().waits, before);
  world.set_strict(true);
  EXPECT_TRUE(fails([&] { (void)world.events<Hit>(); }, ErrorCode::invalid_state, {"events", "Hit"}));
  world.set_strict(false);
  EXPECT_THAT(calls_in(world), ElementsAre(10));
  EXPECT_EQ(world.statistics().waits, 1u);
}

TEST_P(OnEitherSide, AProgramThatOnlyRunsAndReadsHoldsASteadyAmount) {
  world.spawn(Depth{});
  const auto rounds = [&](int first, int end) {
    for (int round = first; round < end; ++round) {
      world.run(habits::kernels::call_out, side);
      ASSERT_EQ(world.events<Hit>().size(), 1u);
      ASSERT_EQ(world.events<Hit>()[0].value.points, round);
    }
  };
  rounds(1, 1100);
  EXPECT_EQ(test::count_allocations([&] { rounds(1100, 1200); }), 0u);
}

TEST(Kernels, EventsThatPileUpUnreadEndInAnErrorForTheReaderAlone) {
  World world;
  world.spawn(Depth{});
  for (int run = 0; run < 5000; ++run) world.run(habits::kernels::call_out, on_cpu);
  EXPECT_TRUE(fails([&] { (void)world.events<Hit>(); }, ErrorCode::limit_exceeded, {"Hit", "4096 runs"}));
  std::vector<int> rest(4096);
  std::iota(rest.begin(), rest.end(), 5000 - 4095);
  EXPECT_EQ(calls_in(world), rest);
}

TEST_P(OnEitherSide, ASystemThatThrowsDropsTheCommandsOfTheKernelsThatItRan) {
  world.spawn(Health{0});
  world.add_system("outer", [&](World& all) {
    all.run(kernels::reap, side);
    throw std::runtime_error("no");
  });
  EXPECT_TRUE(fails([&] { world.step(); }, ErrorCode::system_failed));
  EXPECT_EQ(world.size(), 1u);
}

class Births : public OnEitherSide {
 protected:
  void SetUp() override {
    mothers = populate(5000, [](int) { return Components{Target{}, Hit{}}; });
  }

  void expect_children(World& in) const {
    for (const Entity mother : mothers) {
      const Entity child = in.get<Target>(mother).entity;
      ASSERT_EQ(in.get<Depth>(child).total, static_cast<int>(mother.index));
      ASSERT_EQ(in.get<Hit>(mother).entity, child);
    }
  }

  std::vector<Entity> mothers;
};

TEST_P(Births, ASpawnedEntityThatIsStoredOrSentOrCopiedNamesTheNewEntity) {
  std::size_t heard = 0;
  world.add_system("bear", habits::kernels::bear, side);
  world.add_system("hand on", habits::kernels::hand_on, side);
  world.add_system("listen", [&](World& all) {
    for (const auto& birth : all.events<Hit>()) {
      ASSERT_EQ(all.get<Depth>(birth.value.entity).total, birth.value.points);
      ++heard;
    }
    for (const auto& news : all.events<Parent>()) heard += all.contains(news.value.entity) ? 1 : 0;
  });
  for (int tick = 0; tick < 2; ++tick) {
    world.step();
    expect_children(world);
    ASSERT_EQ(world.events<Hit>().size(), mothers.size());
    ASSERT_EQ(world.events<Parent>().size(), mothers.size());
    for (std::size_t i = 0; i < mothers.size(); ++i) {
      ASSERT_EQ(world.events<Hit>()[i].value.entity, world.get<Target>(mothers[i]).entity);
      ASSERT_EQ(world.events<Parent>()[i].value.entity, world.get<Target>(mothers[i]).entity);
    }
  }
  EXPECT_EQ(heard, 2 * mothers.size()) << "those of the first tick";
}

TEST_P(Births, WithALatencyTheyAreNamedWhenTheyLandAlsoAfterAMoveAndALoad) {
  world.run(habits::kernels::bear, side, KernelOptions{.latency = 2});
  world.step();
  world.run(habits::kernels::hand_on, side);
  for (std::size_t i = 0; i < mothers.size(); i += 3) world.add(mothers[i], Wind{});
  World restored;
  restored.load(world.save());
  for (World* each : {&world, &restored}) {
    each->step();
    each->step();
    expect_children(*each);
  }
  EXPECT_EQ(world.hash(), restored.hash());
}

TEST_F(OnTheGpu, BothSidesHashAlikeWhileStoredSpawnsAreOnTheirWay) {
  World twin;
  for (World* each : {&world, &twin}) {
    each->spawn_many(3, Target{});
    each->add_system("bear", habits::kernels::bear, each == &world ? on_gpu : on_cpu, KernelOptions{.latency = 2});
  }
  for (int tick = 0; tick < 4; ++tick) {
    world.step();
    twin.step();
    EXPECT_EQ(world.hash(), twin.hash());
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Births, ::testing::Values(on_cpu, on_gpu));

TEST(Kernels, ASplitSystemCanStoreWhatItSpawnsAndAnIndexFindsIt) {
  World world;
  world.spawn_many(10'000, Target{});
  const auto by_target = world.add_index<Target>("by target");
  world.run([](Entity self, Target& child, Commands commands) { child.entity = commands.spawn(Parent{self}); });
  world.each([&](Entity child, const Parent& parent) {
    ASSERT_EQ(world.get<Target>(parent.entity).entity, child);
    ASSERT_THAT(by_target.find(Target{child}), ElementsAre(parent.entity));
  });
  EXPECT_EQ(world.count<Parent>(), 10'000u);
}

struct Brood {
  std::vector<Entity> young;
};
THRONG_COMPONENT(Brood);

TEST(Kernels, ASystemThatWritesACpuOnlyComponentIsGivenRealEntities) {
  World world;
  world.spawn_many(5000, Brood{});
  world.run([](Entity self, Brood& brood, Commands commands) { brood.young.push_back(commands.spawn(Parent{self})); });
  world.each([&](Entity self, const Brood& brood) { ASSERT_EQ(world.get<Parent>(brood.young.at(0)).entity, self); });
}

}  // namespace
}  // namespace game
