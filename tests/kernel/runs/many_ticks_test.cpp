#include "fixture.hpp"

namespace outbreak {

TEST(ManyTicks, GiveWhatSingleStepsGive) {
  for (const Side side : {on_cpu, on_gpu}) {
    World world(shared_context(), {.seed = 3});
    set_up(world, side);
    Reference expected(3);
    // Short calls, repeated ones, and single steps after those.
    for (const int ticks : {2, 11, 1, 0, 9, 1}) {
      EXPECT_FALSE(world.step(ticks));
      expected.step(ticks);
      expect_same(world, expected);
    }
  }
}

TEST(ManyTicks, ASteadyTickIsRecordedOnlyAFewTimesAndNothingWaits) {
  World world(shared_context());
  set_up(world, on_gpu);
  world.set_strict(true);
  const int recorded = times_recorded("infect", [&] { world.step(30); });
  EXPECT_EQ(world.tick(), 30u);
  EXPECT_THAT(recorded, ::testing::AllOf(::testing::Ge(1), ::testing::Le(4)));
}

TEST(ManyTicks, AKernelWithTooManyConstantsToPushUploadsNothingAtASteadyTick) {
  World world(shared_context());
  set_up(world, on_gpu);
  world.step(3);
  const Statistics before = shared_context().statistics();
  for (int tick = 0; tick < 4; ++tick) world.step();
  EXPECT_EQ((shared_context().statistics() - before).bytes_uploaded, 0u);
}

TEST(ManyTicks, MoveOnEveryConstantThatDependsOnTheTickHoweverManyThereAre) {
  const auto age_after_20 = [](Side side) {
    World world(shared_context());
    const Entity only = world.spawn(Age{});
    world.add_system("draw", kernels::draw_much, side);
    world.step(20);
    return world.get<Age>(only).ticks;
  };
  EXPECT_EQ(age_after_20(on_gpu), age_after_20(on_cpu));
}

TEST(ManyTicks, StopAtTheFirstTickThatMeetsTheCondition) {
  for (const Side side : {on_cpu, on_gpu}) {
    World world(shared_context(), {.seed = 5});
    set_up(world, side);
    Reference expected(5);
    EXPECT_FALSE(world.step(9, when(&Census::sick) == 0));
    EXPECT_TRUE(world.step(1000, when(&Census::sick) == 0));
    expected.step(1000, true);
    ASSERT_GT(expected.world.tick(), 15u);
    expect_same(world, expected);

    EXPECT_TRUE(world.step(1000, when(&Census::sick) == 0));
    EXPECT_EQ(world.tick(), expected.world.tick() + 1);
  }
}

TEST(ManyTicks, StopAtAnyTickOfAStretchOfRepeats) {
  World world(shared_context());
  const Entity only = world.spawn(Age{});
  world.add_system("age", kernels::grow_older, on_gpu);
  std::uint32_t age = 0;
  for (std::uint32_t more = 1; more <= 24; ++more) {
    age += more;
    EXPECT_TRUE(world.step(more % 2 == 0 ? 1000 : more, when(&Age::ticks) >= age));
    ASSERT_EQ(world.tick(), age);
    ASSERT_EQ(world.get<Age>(only).ticks, age);
  }
}

TEST(ManyTicks, EachWaitForAConditionIsCounted) {
  World world(shared_context());
  world.spawn(Age{});
  world.add_system("age", kernels::grow_older, on_gpu);
  const auto waits_in = [&](int ticks) {
    const std::uint64_t before = world.statistics().waits;
    EXPECT_FALSE(world.step(ticks, when(&Age::ticks) == 0));
    return world.statistics().waits - before;
  };
  (void)waits_in(10);
  // After the first stretch come those of 32 and 64 ticks.
  EXPECT_EQ(waits_in(10 + 32 + 64), waits_in(10) + 2);
}

TEST(ManyTicks, AHistoryOutgrowsItsFirstMemory) {
  World world(shared_context());
  world.spawn(Age{});
  world.add_system("age", kernels::grow_older, on_gpu);
  world.set_resource(Reading{.natural = 7});
  world.record<Age>();
  world.record<Reading>();
  world.step(2100);
  const auto ages = world.history<Age>();
  const auto readings = world.history<Reading>();
  ASSERT_EQ(ages.size(), 2100u);
  ASSERT_EQ(readings.size(), 2100u);
  for (std::uint32_t i = 0; i < 2100; ++i) {
    ASSERT_EQ(std::tuple(ages[i].tick, ages[i].value.ticks), std::tuple(i, i + 1));
    ASSERT_EQ(std::tuple(readings[i].tick, readings[i].value.natural), std::tuple(i, 7u));
  }
}

TEST(ManyTicks, AHistoryLeavesOutTicksWithNoValueAndStartsAgainWhenAsked) {
  World world;
  EXPECT_TRUE(fails([&] { (void)world.history<Age>(); }, ErrorCode::not_found, {"Age", "record<Age>"}));
  world.record<Age>();
  world.step(2);
  world.set_resource(Age{4});
  world.step();
  ASSERT_EQ(world.history<Age>().size(), 1u);
  EXPECT_EQ(world.history<Age>()[0].tick, 2u);
  world.record<Age>();
  EXPECT_TRUE(world.history<Age>().empty());
  world.stop_recording<Age>();
  EXPECT_TRUE(fails([&] { (void)world.history<Age>(); }, ErrorCode::not_found));
}

TEST(ManyTicks, AHistoryHasATickInWhichASystemFailed) {
  World world(shared_context());
  world.spawn(Age{});
  world.add_system("age", kernels::grow_older, on_gpu);
  world.add_system("fail", [](World& own) { (void)own.get<Age>(own.tick() == 1 ? Entity{} : own.select<Age>()[0]); });
  world.record<Age>();
  EXPECT_THROW(world.step(3), Error);
  world.step();
  std::vector<std::uint32_t> ages;
  for (const auto& [tick, age] : world.history<Age>()) ages.push_back(age.ticks);
  EXPECT_THAT(ages, ElementsAre(1, 2, 3));
}

TEST(ManyTicks, WorkThatNeedsTheHostIsDoneAtEveryTick) {
  const std::function<void(World&, Side, int&)> additions[] = {
      [](World& world, Side side, int&) { world.add_system("births", kernels::replace_the_immune, side); },
      [](World& world, Side side, int&) {
        world.add_system("late", kernels::recover, side, KernelOptions{.latency = 2});
      },
      [](World& world, Side, int& calls) { world.add_system("count", [&calls](World&) { ++calls; }); },
      [](World& world, Side, int&) { world.add_system("forget", [](Person& person) { person.diary /= 2; }); },
      [](World& world, Side, int& calls) {
        world.add_finalizer<Spot>("moved", [&calls](const Changes&) { ++calls; });
      }};
  for (const auto& add : additions) {
    int calls = 0;
    int expected_calls = 0;
    World world(shared_context());
    set_up(world, on_gpu);
    add(world, on_gpu, calls);
    Reference expected(0);
    add(expected.world, on_cpu, expected_calls);
    world.step(12);
    expected.step(12);
    expect_same(world, expected);
    EXPECT_EQ(calls, expected_calls);
  }
}

TEST(ManyTicks, ArraysAndChangeFiltersSeeEveryTick) {
  World world(shared_context());
  const Entity only = world.spawn(Spot{{2, 0}}, Age{}, Person{});
  SharedArray<std::uint32_t> visits(world, "visits", 4);
  world.add_system("note", kernels::note_age, on_gpu);
  world.add_system("age", kernels::grow_older, on_gpu);
  world.add_system("visit", kernels::visit, on_gpu, visits);
  world.step(20);
  EXPECT_EQ(visits.get(2), 20u);
  visits.set(2, 100);
  world.step(20);
  EXPECT_EQ(visits.get(2), 120u);
  world.remove_system("age");
  world.step(20);
  EXPECT_EQ(world.get<Person>(only).diary, 40u * 41 / 2);
}

TEST(ManyTicks, ASnapshotAfterRepeatsGoesOnInTheSameWay) {
  World world(shared_context(), {.seed = 8});
  set_up(world, on_gpu);
  world.step(12);
  Reference loaded(0);
  loaded.world.load(world.save());
  Reference expected(8);
  expected.step(12);
  EXPECT_EQ(listed(loaded.world.events<Census>()), listed(expected.world.events<Census>()));
  loaded.step(3);
  expected.step(3);
  EXPECT_EQ(loaded.world.hash(), expected.world.hash());
}

TEST(ManyTicks, AFailedCheckIsThatOfTheFirstTickThatFailed) {
  World world(shared_context());
  world.spawn(Age{1000});
  world.spawn(Age{});
  world.add_system("look", kernels::look_up_age, on_gpu, SharedArray<std::uint32_t>(world, "table", 1), 12u);
  world.step(30);
  EXPECT_TRUE(
      fails([] { shared_context().wait(); }, ErrorCode::out_of_range, {"system 'look'", "entity 1:", "index 12"}));
}

TEST(ManyTicks, ASystemThatThrowsEndsThem) {
  World world;
  world.add_system("fail", [](World& own) {
    if (own.tick() == 4) throw std::runtime_error("enough");
  });
  const Result<bool> outcome = world.try_step(10);
  ASSERT_FALSE(outcome);
  EXPECT_STREQ(outcome.error().what(), "system 'fail': enough");
  EXPECT_EQ(world.tick(), 5u);
  EXPECT_TRUE(fails([&] { world.step(-1); }, ErrorCode::invalid_argument, {"-1 ticks"}));
}

TEST(ManyTicks, AFailedAllocationLeavesTheWorldAtTheTickThatItSays) {
  test::FaultDriver driver;
  Context gpu(driver.options());
  int failures = 0;
  for (int calls = 0; calls < 100; ++calls) {
    World world(gpu);
    const Entity only = world.spawn(Age{});
    world.add_system("age", kernels::grow_older, on_gpu);
    world.step();
    gpu.wait();
    driver.calls_until_failure = calls;
    const Result<bool> outcome = world.try_step(100, when(&Age::ticks) == 40);
    const bool failed = !std::exchange(driver.calls_until_failure, {});
    if (!outcome && outcome.error().code() == ErrorCode::device_lost) break;
    // A tick whose system could not be recorded has ended all the same.
    EXPECT_LE(world.tick() - world.get<Age>(only).ticks, outcome ? 0u : 1u) << calls;
    if (outcome) {
      EXPECT_EQ(world.tick(), 40u);
    }
    if (!failed) break;
    ++failures;
  }
  EXPECT_GT(failures, 0);
}

TEST(ManyTicks, RepeatsThatTheDeviceSkipsAreNoticed) {
  test::FaultDriver driver;
  Context gpu(driver.options());
  World world(gpu);
  world.spawn(Age{});
  world.add_system("age", kernels::grow_older, on_gpu);
  driver.on_submit = [&] { driver.skip_next_submission = world.tick() >= 15; };
  EXPECT_TRUE(fails([&] { world.step(100, when(&Age::ticks) == 0); }, ErrorCode::device_lost, {"condition"}));
  driver.on_submit = nullptr;
}

}  // namespace outbreak
