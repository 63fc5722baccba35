#include <cmath>
#include <limits>

#include "kernel/systems/fixture.hpp"

namespace game {
namespace {

using ::testing::Pair;

TEST_P(OnEitherSide, EventsLandAfterTheirLatencyWithTheirTickAndStayForOne) {
  const Entity entity = world.spawn(Health{1});
  world.step();
  world.run(kernels::report, side, KernelOptions{.latency = 3, .grow_output = false});
  for (int tick = 1; tick < 4; ++tick) {
    gpu.wait();
    world.step();
    EXPECT_THAT(world.events<Hit>(), IsEmpty()) << tick;
  }
  world.step();
  ASSERT_THAT(hits<Hit>(), ElementsAre(Pair(entity, 0)));
  EXPECT_EQ(world.events<Hit>()[0].tick, 1u);
  world.step();
  EXPECT_THAT(world.events<Hit>(), IsEmpty());
  EXPECT_EQ(world.statistics().waits, 0u);
}

TEST_P(OnEitherSide, EventsAreInTheOrderOfSystemsThenRowsThenSending) {
  const auto entities = populate(9000, [](int i) { return Health{i % 4}; });
  for (int i = 0; i < 9000; i += 11) world.add(entities[i], Frozen{});
  // The first is in a later stage than the second would be, if they did not share a type.
  world.add_system("touch", [](Health& /*health*/, Has<Frozen>) {});
  world.add_system("frozen", kernels::report, side, KernelOptions{.filter = world.filter<Frozen>(), .latency = 1});
  world.add_system("all", kernels::report, on_gpu, KernelOptions{.latency = 1});
  world.step();
  world.step();

  std::vector<std::pair<Entity, int>> expected;
  for (const Filter& filter : {world.filter<Health, Frozen>(), world.filter<Health>()}) {
    for (const Entity entity : world.select(filter)) {
      for (int i = 0; i < static_cast<int>(entity.index % 4); ++i) expected.emplace_back(entity, i);
    }
  }
  EXPECT_EQ(hits<Hit>(), expected);
}

TEST_P(OnEitherSide, AnEventKeepsWideFieldsAndArrays) {
  world.spawn(Ledger{7, 0x123456789abcdef0, 1.0 / 3, {{{1, -2}, {3, -4}}}});
  world.run(kernels::audit, side);
  ASSERT_EQ(world.events<Ledger>().size(), 1u);
  const Ledger& copy = world.events<Ledger>()[0].value;
  EXPECT_EQ(std::tie(copy.page, copy.total, copy.rate), std::tuple(7u, 0x123456789abcdef0ul, 1.0 / 3));
  EXPECT_THAT(copy.corners, ElementsAre(glm::ivec2(1, -2), glm::ivec2(3, -4)));
}

TEST_P(OnEitherSide, WithALatencyTheDoomedStillRunAndTheirRepeatsSpareTheNextOwner) {
  const Entity doomed = world.spawn(Health{0}, Place{}, Pace{{1, 0, 0}});
  world.add_system("reap", kernels::reap, side, KernelOptions{.latency = 2});
  world.add_system("walk", kernels::walk, side, 1);
  world.step();
  world.step();
  EXPECT_EQ(world.get<Place>(doomed).cell.x, 2);
  world.step();
  EXPECT_FALSE(world.contains(doomed));
  const Entity heir = world.spawn(Health{5});
  ASSERT_EQ(heir.index, doomed.index);
  for (int tick = 0; tick < 3; ++tick) world.step();
  EXPECT_TRUE(world.contains(heir));
}

TEST_P(OnEitherSide, CommandsAddRemoveAndSetAndPassOverTheDead) {
  const Entity victim = world.spawn(Health{1}, Shield{});
  const Entity dead = world.spawn(Health{1});
  world.spawn(Target{victim});
  world.spawn(Target{dead});
  world.run(kernels::freeze_target, side, KernelOptions{.latency = 1});
  world.destroy(dead);
  const Entity heir = world.spawn(Health{1});
  world.step();
  EXPECT_FALSE(world.has<Frozen>(victim));
  world.step();
  EXPECT_TRUE(world.has<Frozen>(victim));
  EXPECT_FALSE(world.has<Shield>(victim) || world.has<Wind>(victim) || world.has<Frozen>(heir));
  EXPECT_EQ(world.get<Depth>(victim).total, 5);
  EXPECT_EQ(world.get<Health>(victim).points, 9);
}

TEST_P(OnEitherSide, CommandsTellEnumsOfOneIntegerTypeApart) {
  const Entity entity = world.spawn(Rank::low);
  world.run(kernels::promote, side);
  EXPECT_EQ(world.get<Mood>(entity), Mood::angry);
  EXPECT_EQ(world.get<Rank>(entity), Rank::high);
  world.run(kernels::promote, side);
  EXPECT_TRUE(world.has<Mood>(entity) && !world.has<Rank>(entity));
}

TEST_P(OnEitherSide, SpawnsTakeIdsInRowOrderAndCanReferToEachOther) {
  constexpr std::uint32_t count = 5000;
  world.add_reference<Parent>();
  const auto parents = populate(count, [](int i) { return Health{i + 1}; });
  world.run(kernels::breed, side, KernelOptions{.output_bytes = 1 << 20});
  ASSERT_EQ(world.size(), 3 * count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const Entity child{count + 2 * i, 1};
    const Entity grandchild{count + 2 * i + 1, 1};
    ASSERT_EQ(world.get<Parent>(child).entity, parents[i]);
    ASSERT_EQ(world.get<Parent>(grandchild).entity, child);
    ASSERT_EQ(world.get<Depth>(grandchild).total, -1 - static_cast<int>(i));
    ASSERT_TRUE(world.has<Frozen>(child) && !world.has<Frozen>(grandchild));
  }
}

TEST_P(OnEitherSide, ALaterRunCanDestroyWhatAnEarlierOneSpawnedAndKept) {
  world.spawn_many(3, Target{});
  for (int run = 0; run < 3; ++run) world.run(kernels::fire, side);
  EXPECT_EQ(world.count<Shield>(), 3u);
}

TEST_P(OnEitherSide, CommandsAreInTheOrderOfSystemsThoughALaterOneRunsInAnEarlierStage) {
  world.spawn(Health{1}, Target{});
  world.add_system("touch", [](Health& /*health*/) {});
  world.add_system("breed", kernels::breed, side, KernelOptions{.latency = 1});
  world.add_system("fire", kernels::fire, side, KernelOptions{.latency = 1});
  world.step();
  world.step();
  EXPECT_THAT(world.select<Shield>(), ElementsAre(Entity{3, 1}));
}

TEST_P(OnEitherSide, AKernelWithNoRowParametersRunsOnce) {
  populate(300, [](int) { return Place{}; });
  world.run(kernels::emit, side, 200);
  World twin;
  twin.spawn_many(300, Place{});
  twin.run(kernels::emit, on_cpu, 200);
  EXPECT_EQ(world.count<Health>(), 200u);
  EXPECT_EQ(world.hash(), twin.hash());
}

TEST_P(OnEitherSide, ASnapshotHoldsWhatIsOnItsWay) {
  world.add_reference<Parent>();
  const Entity parent = world.spawn(Health{2});
  world.step();
  world.run(kernels::breed, side, KernelOptions{.latency = 2});
  world.run(kernels::report, side, KernelOptions{.latency = 2});
  world.step();

  World restored;
  restored.load(world.save());
  EXPECT_EQ(restored.tick(), 2u);
  restored.step();
  EXPECT_EQ(restored.size(), 1u);
  restored.step();
  EXPECT_EQ(restored.get<Parent>({1, 1}).entity, parent);
  EXPECT_EQ(restored.get<Parent>({2, 1}).entity, (Entity{1, 1}));
  ASSERT_EQ(restored.events<Hit>().size(), 2u);
  EXPECT_EQ(restored.events<Hit>()[1].tick, 1u);
  world.step();
  world.step();
  EXPECT_EQ(world.hash(), restored.hash());
}

TEST_F(OnTheGpu, ASaveCountsItsWaitForOutputAndALoadDropsLaterEvents) {
  world.spawn(Health{1});
  world.run(kernels::report, on_gpu, KernelOptions{.latency = 2, .grow_output = false});
  const std::vector<std::byte> snapshot = world.save();
  EXPECT_EQ(world.statistics().waits, 1u);
  world.run(kernels::report, on_gpu);
  world.load(snapshot);
  EXPECT_THAT(world.events<Hit>(), IsEmpty());
}

TEST_P(OnEitherSide, ASyncPointThatFailsCostsNoEventsAndNoTick) {
  const Entity doomed = world.spawn(Health{0}, Place{}, Pace{{1, 0, 0}});
  world.add_finalizer<Place>("watch", [](const Changes& /*changes*/) {});
  world.run(kernels::walk, on_gpu, 1);
  world.run(kernels::reap, side, KernelOptions{.latency = 1});
  world.run(kernels::survey, side, KernelOptions{.latency = 1});
  std::size_t seen = 0;
  world.add_system("listen", [&](World& all) { seen += all.events<Census>().size(); });
  world.step();

  // The finalizer needs the place that only the GPU has.
  world.set_strict(true);
  EXPECT_TRUE(fails([&] { world.step(); }, ErrorCode::invalid_state, {"Place"}));
  EXPECT_EQ(world.tick(), 2u);
  world.set_strict(false);
  world.step();
  EXPECT_EQ(seen, 1u);
  EXPECT_FALSE(world.contains(doomed));
}

TEST_F(OnTheGpu, OneKernelsRoomForOutputDoesNotSpreadToTheOthers) {
  constexpr std::uint64_t room = 16 << 20;
  Context own(test::for_tests());
  World busy(own);
  busy.spawn(Health{1}, Dice{});
  busy.add_system("large", kernels::report, on_gpu, KernelOptions{.latency = 1, .output_bytes = room});
  for (int i = 0; i < 6; ++i) busy.add_system("small " + std::to_string(i), kernels::weigh, on_gpu);
  for (int tick = 0; tick < 40; ++tick) {
    if (tick % 3 == 0) busy.run(kernels::weigh, on_gpu);
    busy.step();
  }
  own.wait();
  EXPECT_LT(own.memory().staging_bytes, 4 * room) << "one on its way, and two that have landed";
}

TEST_F(OnTheGpu, CommandsThatTheCpuMustApplyAreACountedWaitThatAStrictWorldRefuses) {
  const Entity entity = world.spawn(Rank::low);
  (void)world.add_index<Rank>("by rank");
  world.run(kernels::promote, on_gpu);
  EXPECT_EQ(world.statistics().waits, 1u);
  world.set_strict(true);
  EXPECT_TRUE(
      fails([&] { world.run(kernels::promote, on_gpu); }, ErrorCode::invalid_state, {"promote", "Rank has an index"}));
  EXPECT_TRUE(world.has<Rank>(entity));
  world.set_strict(false);
  world.sync();
  EXPECT_FALSE(world.has<Rank>(entity));
}

TEST(Kernels, DelayedOutputThatNoTickEverCollectsIsRefused) {
  World world;
  const auto run = [&] { world.run(kernels::report, on_cpu, KernelOptions{.latency = 2}); };
  for (int count = 0; count < 1024; ++count) run();
  EXPECT_TRUE(fails(run, ErrorCode::limit_exceeded, {"report", "step()"}));
  world.step();
  run();
}

TEST_P(OnEitherSide, ReductionsReachLaterKernelsAtOnceAndTheCpuAsEvents) {
  const auto entities = populate(20'001, [](int i) { return Health{i - 10'000 + (i == 0 ? -6 : 0)}; });
  for (int i = 0; i < 20'001; i += 9) world.add(entities[i], Frozen{});
  const Entity reader = world.spawn(Depth{});
  world.run(kernels::survey, side, KernelOptions{.latency = 1});
  world.run(kernels::share_out, side);
  world.step();
  world.step();
  EXPECT_EQ(world.statistics().waits, 0u);

  const auto numbers = [](const auto& value) { return std::tuple(value.count, value.points, value.weight); };
  ASSERT_EQ(world.events<Census>().size(), 1u);
  EXPECT_EQ(world.events<Census>()[0].value.count, 20'001u);
  EXPECT_EQ(world.events<Census>()[0].value.points, -6);
  EXPECT_EQ(numbers(world.events<Least>()[0].value), std::tuple(0u, -10'006, -5003.0f));
  EXPECT_EQ(numbers(world.events<Most>()[0].value), std::tuple(~0u, 10'000, 5000.0f));
  EXPECT_EQ(numbers(world.resource<Census>()), numbers(world.events<Census>()[0].value));
  EXPECT_EQ(world.get<Depth>(reader).total, -6);

  world.destroy(entities);
  world.run(kernels::survey, side);
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(numbers(world.resource<Census>()), std::tuple(0u, 0, 0.0f));
  EXPECT_EQ(numbers(world.resource<Least>()), std::tuple(~0u, INT32_MAX, infinity));
  EXPECT_EQ(numbers(world.resource<Most>()), std::tuple(0u, INT32_MIN, -infinity));
}

TEST_P(OnEitherSide, AFloatSumIsCloseAndTheSameBitsEveryTime) {
  world.spawn_many(100'000, Dice{});
  world.run(kernels::roll, side);
  double exact = 0;
  world.each([&](const Dice& dice) { exact += dice.point.x; });
  for (int run = 0; run < 8; ++run) world.run(kernels::weigh, side);
  ASSERT_EQ(world.events<Census>().size(), 8u);
  for (const auto& event : world.events<Census>()) EXPECT_EQ(event.value.weight, world.resource<Census>().weight);
  EXPECT_NEAR(world.resource<Census>().weight, exact, exact * 1e-5);
}

TEST_P(OnEitherSide, HistogramsCountEachRunAfresh) {
  populate(14'000, [](int i) { return Health{i % 1400}; });
  world.run(kernels::sort_out, side);
  world.run(kernels::sort_out, side);
  EXPECT_THAT(world.resource<FewBins>().bins, ::testing::Each(2000u));
  for (std::size_t bin = 0; bin < 2000; ++bin) ASSERT_EQ(world.resource<ManyBins>().bins[bin], bin < 1400 ? 30u : 0u);
}

}  // namespace
}  // namespace game
