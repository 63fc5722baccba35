#include <numeric>
#include <random>
#include <set>
#include <variant>

#include "throng/db/database.hpp"

#include "ecs/world/world_state.hpp"
#include "kernel/systems/fixture.hpp"

namespace game {
namespace {

INSTANTIATE_TEST_SUITE_P(Kernels, OnEitherSide, ::testing::Values(on_cpu, on_gpu),
                         [](const auto& test) { return test.param == on_cpu ? "Cpu" : "Gpu"; });

TEST_P(OnEitherSide, AKernelVisitsEachMatchingRowOfEveryArchetypeOnce) {
  const auto entities = populate(10'000, [](int i) { return Components{Place{{i, 0, -i}}, Pace{{1, i, 2}}}; });
  for (int i = 0; i < 10'000; i += 3) world.add(entities[i], Health{});
  for (int i = 0; i < 10'000; i += 7) world.add(entities[i], Frozen{});
  const Entity still = world.spawn(Place{{4, 5, 6}});

  world.run(kernels::walk, side, 3);

  for (int i = 0; i < 10'000; ++i) {
    const glm::ivec3 expected = i % 7 == 0 ? glm::ivec3(i, 0, -i) : glm::ivec3(i + 3, 3 * i, 6 - i);
    ASSERT_EQ(world.get<Place>(entities[i]).cell, expected) << i;
  }
  EXPECT_EQ(world.get<Place>(still).cell, glm::ivec3(4, 5, 6));
}

TEST_P(OnEitherSide, AFilterInTheOptionsNarrowsOneRunAndNotTheNext) {
  const Entity plain = world.spawn(Place{}, Pace{{1, 0, 0}});
  const Entity shielded = world.spawn(Place{}, Pace{{1, 0, 0}}, Shield{});
  world.run(kernels::walk, side, 1, KernelOptions{.filter = world.filter<Shield>()});
  world.run(kernels::walk, side, 10);
  world.run(kernels::walk, side, 100, KernelOptions{.filter = world.filter<Without<Shield>>()});
  EXPECT_EQ(world.get<Place>(plain).cell.x, 110);
  EXPECT_EQ(world.get<Place>(shielded).cell.x, 11);
}

TEST_P(OnEitherSide, OptionalsAndResourcesAreWhatTheyAreAtEachRun) {
  const Entity bare = world.spawn(Health{});
  const Entity shielded = world.spawn(Health{}, Shield{5}, Frozen{});
  EXPECT_TRUE(fails([&] { world.run(kernels::recharge, side); }, ErrorCode::not_found, {"recharge", "Wind"}));
  world.set_resource(Wind{2});
  world.run(kernels::recharge, side);
  world.set_resource(Wind{30});
  world.run(kernels::recharge, side);
  EXPECT_EQ(world.get<Health>(bare).points, 2);
  EXPECT_EQ(world.get<Health>(shielded).points, 200);
  EXPECT_EQ(world.get<Shield>(shielded).charge, 37);
}

TEST_P(OnEitherSide, LargeParametersArriveInProgramOrder) {
  const auto first = populate(50, [](int) { return Components{Health{}, Frozen{}}; });
  const auto second = populate(50, [](int) { return Health{}; });
  Script script;
  std::iota(script.moves.begin(), script.moves.end(), 100);
  world.run(kernels::follow_script, side, script, 1, KernelOptions{.filter = world.filter<Frozen>()});
  script.moves[20] = 7;
  world.run(kernels::follow_script, side, script, 2, KernelOptions{.filter = world.filter<Without<Frozen>>()});
  for (const Entity entity : first) EXPECT_EQ(world.get<Health>(entity).points, 101 + entity.index % 40);
  for (const Entity entity : second) {
    EXPECT_EQ(world.get<Health>(entity).points, entity.index == 60 ? 9 : 102 + entity.index % 40);
  }
}

TEST_P(OnEitherSide, AWideParameterMayFollowANarrowOne) {
  const Entity entity = world.spawn(Ledger{});
  world.run(kernels::post, side, 7u, std::uint64_t{0x123456789abcdef0});
  EXPECT_EQ(world.get<Ledger>(entity).page, 7u);
  EXPECT_EQ(world.get<Ledger>(entity).total, 0x123456789abcdef0u);
}

TEST_P(OnEitherSide, AFinalizerHearsOfEachEntityThatAKernelWrote) {
  world.spawn_many(5000, Health{}, Frozen{});
  world.spawn_many(7, Health{});
  std::size_t heard = 0;
  world.add_finalizer<Health>("count", [&](const Changes& changes) { heard += changes.entities().size(); });
  world.sync();
  heard = 0;
  world.run(kernels::hurt, side);
  world.sync();
  EXPECT_EQ(heard, 5000u);
}

TEST_P(OnEitherSide, AScheduledKernelKeepsItsArgumentsAndItsPlace) {
  const Entity entity = world.spawn(Place{{1, 0, 0}}, Pace{{1, 0, 0}});
  world.add_system("walk", kernels::walk, side, 2);
  world.add_system("double", [](Place& place) { place.cell *= 2; });
  world.step();
  EXPECT_EQ(world.get<Place>(entity).cell.x, 6);
  EXPECT_EQ(world.systems()[0].side, side);

  world.add_system("walk", kernels::walk, side == on_gpu ? on_cpu : on_gpu, 4);
  world.step();
  EXPECT_EQ(world.get<Place>(entity).cell.x, 20);
}

TEST_P(OnEitherSide, AKernelCanBeCopiedAndTheCopyNeedNotLast) {
  const Entity walker = world.spawn(Place{}, Pace{{1, 0, 0}});
  const Entity frozen = world.spawn(Health{10}, Frozen{});
  std::variant<std::remove_const_t<decltype(kernels::hurt)>, std::remove_const_t<decltype(kernels::walk)>> copy;
  world.add_system("hurt", copy.emplace<0>(kernels::hurt), side);
  world.run(copy.emplace<1>(kernels::walk), side, 5);
  world.step();
  EXPECT_EQ(world.get<Place>(walker).cell.x, 5);
  EXPECT_EQ(world.get<Health>(frozen).points, 9);
}

TEST_P(OnEitherSide, ChangedSeesTheWritesOfEitherSide) {
  const Entity warm = world.spawn(Health{}, Depth{});
  const Entity cold = world.spawn(Health{}, Depth{}, Frozen{});
  world.add_system("count", kernels::count_changes, side);
  world.step();
  world.step();
  world.run(kernels::hurt, on_gpu);
  world.step();
  world.run(kernels::hurt, on_cpu);
  world.step();
  EXPECT_EQ(world.get<Depth>(warm).total, 1);
  EXPECT_EQ(world.get<Depth>(cold).total, 3);
}

TEST_P(OnEitherSide, LookupFindsLiveEntitiesOnly) {
  const auto victims = populate(9000, [](int i) { return Health{i}; });
  const Entity unhealthy = world.spawn(Frozen{});
  const auto scouts = populate(9000, [&](int i) { return Components{Depth{}, Target{victims[i * 13 % 9000]}}; });
  const Entity of_null = world.spawn(Depth{}, Target{});
  const Entity of_unhealthy = world.spawn(Depth{}, Target{unhealthy});
  const Entity of_nonsense = world.spawn(Depth{}, Target{{0x7fffffff, 1}});
  world.run(kernels::scout, side);

  world.destroy(victims[13]);
  world.spawn(Health{77});
  world.add(victims[26], Frozen{});
  world.run(kernels::scout, side);

  for (int i = 0; i < 9000; ++i) {
    ASSERT_EQ(world.get<Depth>(scouts[i]).total, i == 1 ? -1 : i == 2 ? 1'000'026 : i * 13 % 9000) << i;
  }
  EXPECT_EQ(world.get<Depth>(of_null).total, -1);
  EXPECT_EQ(world.get<Depth>(of_unhealthy).total, 999'999);
  EXPECT_EQ(world.get<Depth>(of_nonsense).total, -1);
}

TEST_P(OnEitherSide, LookupFollowsThousandsOfRowsThatOneDestroyMoves) {
  const auto victims = populate(20'000, [](int i) { return Components{Health{i}, Frozen{}}; });
  const auto scouts = populate(20'000, [&](int i) { return Components{Depth{}, Target{victims[i]}}; });
  world.run(kernels::scout, side);
  world.run(kernels::hurt, side);
  world.destroy(std::span(victims).first(9000));
  world.run(kernels::scout, side);
  for (int i = 0; i < 20'000; ++i) ASSERT_EQ(world.get<Depth>(scouts[i]).total, i < 9000 ? -1 : 999'999 + i) << i;
  for (int i = 9000; i < 20'000; ++i) ASSERT_EQ(world.get<Health>(victims[i]).points, i - 1);
}

TEST_P(OnEitherSide, BeforeGivesTheValuesThatTheKernelIsOverwriting) {
  constexpr int count = 9001;
  const auto ring = populate(count, [](int i) { return Components{Health{i}, Target{}}; });
  for (int i = 0; i < count; ++i) world.set(ring[i], Target{ring[(i + count - 1) % count]});
  for (int i = 0; i < count; i += 5) world.add(ring[i], Shield{});
  world.run(kernels::take_over, side);
  world.run(kernels::take_over, on_gpu);
  world.run(kernels::take_over, side);
  for (int i = 0; i < count; ++i) ASSERT_EQ(world.get<Health>(ring[i]).points, (i + count - 3) % count);
}

TEST_P(OnEitherSide, ASystemFollowsAWorldThatGrowsBehindItsFirstChunk) {
  const Entity source = world.spawn(Health{8}, Frozen{});
  world.spawn_many(4096, Health{}, Target{source});
  world.add_system("take over", kernels::take_over, side);
  // The first run gives columns their pages, so only what the second works out is kept.
  world.step();
  world.step();
  world.spawn_many(100'000, Health{}, Target{world.spawn(Health{4}, Frozen{})});
  world.run(kernels::hurt, on_gpu);
  world.step();
  int total = 0;
  world.each([&](const Health& health, Has<Target>) { total += health.points; });
  EXPECT_EQ(total, 4096 * 7 + 100'000 * 3);
}

TEST_P(OnEitherSide, AccessThatWouldDependOnTimingIsRefused) {
  world.add_reference<Parent>();
  const Entity entity = world.spawn(Health{3}, Target{}, Parent{});
  EXPECT_TRUE(
      fails([&] { world.run(kernels::steal, side); }, ErrorCode::invalid_argument, {"steal", "Health", "Before"}));
  EXPECT_TRUE(fails([&] { world.run(kernels::aliased, side); }, ErrorCode::invalid_argument, {"aliased", "Health"}));
  EXPECT_TRUE(fails([&] { world.add_system("adopt", kernels::adopt, side); }, ErrorCode::invalid_argument,
                    {"system 'adopt'", "Parent", "Commands"}));
  EXPECT_TRUE(
      fails([&] { world.run(kernels::feed_back, side); }, ErrorCode::invalid_argument, {"feed_back", "Census"}));
  SharedArray<std::uint32_t> array(world, "both", 4);
  EXPECT_TRUE(fails([&] { world.run(kernels::smear, side, array, array); }, ErrorCode::invalid_argument,
                    {"smear", "parameter 3"}));
  EXPECT_THAT(world.systems(), IsEmpty());
  EXPECT_EQ(world.get<Health>(entity).points, 3);
}

TEST_P(OnEitherSide, ViaFollowsAReference) {
  world.add_reference<Parent>();
  const Entity root = world.spawn(Depth{}, Health{12});
  const Entity child = world.spawn(Depth{}, Parent{root});
  const Entity grandchild = world.spawn(Depth{}, Parent{child});
  world.run(kernels::ask_parent, side);
  EXPECT_EQ(world.get<Depth>(root).total, -1);
  EXPECT_EQ(world.get<Depth>(child).total, 12);
  EXPECT_EQ(world.get<Depth>(grandchild).total, -1);
}

TEST_P(OnEitherSide, UpRunsParentsFirstWhateverTheOrderOfRows) {
  constexpr int count = 6000;
  world.add_reference<Parent>();
  auto nodes = populate(count, [](int) { return Components{Depth{}, Health{1}}; });
  std::ranges::shuffle(nodes, std::mt19937(5));
  std::vector<int> parents(count, -1);
  for (int i = 1; i < count; ++i) world.add(nodes[i], Parent{nodes[parents[i] = (i - 1) / 3]});

  for (int round = 0; round < 2; ++round) {
    world.step();
    world.run(kernels::inherit, side);
    int total = 0;
    for (int i = 0; i < count; ++i) {
      int depth = 0;
      for (int at = i; at >= 0; at = parents[at]) ++depth;
      total += depth;
      ASSERT_EQ(world.get<Depth>(nodes[i]).total, depth);
    }
    EXPECT_EQ(world.resource<Census>().points, total);
    ASSERT_EQ(hits<Hit>().size(), count);
    EXPECT_TRUE(std::ranges::is_sorted(hits<Hit>(), {}, [](const auto& hit) { return hit.second; }));
    world.set(nodes[1], Parent{nodes[parents[1] = 300]});
  }
}

TEST_P(OnEitherSide, UpFollowsRowsThatChangePlacesAndKeepsItsOrderThroughOtherChurn) {
  world.add_reference<Parent>();
  const Entity root = world.spawn(Depth{}, Health{1});
  const Entity child = world.spawn(Depth{}, Health{10}, Parent{root});
  const Entity grandchild = world.spawn(Depth{}, Health{100}, Parent{child});
  const auto sorts = [&] {
    world.step();
    return detail::ecs::state_of(world).scheduler.systems.all()[0]->up_order.version;
  };
  world.add_system("inherit", kernels::inherit, side);
  EXPECT_EQ(sorts(), 1u);
  world.destroy(world.spawn(Place{}));
  EXPECT_EQ(sorts(), 1u);

  // The same chunk with the same count, and no new link.
  world.add(child, Frozen{}, Health{20});
  world.remove<Frozen>(child);
  EXPECT_EQ(sorts(), 2u);
  EXPECT_EQ(world.get<Depth>(grandchild).total, 121);
}

TEST_P(OnEitherSide, UpForgetsItsOrderWhenALastRowGoesOrASnapshotIsLoaded) {
  world.add_reference<Parent>();
  const Entity first = world.spawn(Depth{}, Health{1}, Parent{});
  const Entity second = world.spawn(Depth{}, Health{10}, Parent{first});
  const Entity loner = world.spawn(Depth{}, Health{100}, Parent{});
  world.run(kernels::inherit, side);
  world.destroy(loner);
  world.run(kernels::inherit, side);
  EXPECT_EQ(world.resource<Census>().points, 12);

  world.each([](Depth& depth) { depth = {}; });
  const std::vector<std::byte> downward = world.save();
  world.set(second, Parent{});
  world.set(first, Parent{second});
  const std::vector<std::byte> upward = world.save();
  // Only the load tells the two apart, once enough of them have put a chunk where the last run's was.
  for (int round = 0; round < 16; ++round) {
    const bool down = round % 2 == 1;
    for (int load = 0; load <= round / 2; ++load) world.load(down ? downward : upward);
    world.run(kernels::inherit, side);
    ASSERT_EQ(world.get<Depth>(first).total, down ? 1 : 11) << round;
    ASSERT_EQ(world.get<Depth>(second).total, down ? 11 : 10) << round;
  }
}

TEST(Random, IsPhiloxByItsPublishedAnswers) {
  using detail::kernel::philox;
  EXPECT_EQ(philox(glm::uvec4(0), glm::uvec2(0)), glm::uvec4(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}),
            glm::uvec4(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST_F(OnTheGpu, RandomNumbersAreTheSameOnBothSidesAndFollowTheirKeys) {
  const auto roll = [&](Side side, std::uint64_t seed, const char* name, int ticks) {
    World own(gpu, {.seed = seed});
    own.spawn_many(6000, Dice{});
    own.add_system(name, kernels::roll, side);
    for (int tick = 0; tick < ticks; ++tick) own.step();
    std::vector<std::tuple<std::uint32_t, std::uint32_t, float, float, float>> rolls;
    own.each(
        [&](const Dice& dice) { rolls.emplace_back(dice.bits, dice.face, dice.point.x, dice.point.y, dice.point.z); });
    return rolls;
  };
  const auto rolls = roll(on_gpu, 1, "roll", 2);
  EXPECT_EQ(rolls, roll(on_cpu, 1, "roll", 2));
  EXPECT_NE(rolls[0], roll(on_gpu, 2, "roll", 2)[0]);
  EXPECT_NE(rolls[0], roll(on_gpu, 1, "other", 2)[0]);
  EXPECT_NE(rolls[0], roll(on_gpu, 1, "roll", 3)[0]);
  EXPECT_EQ(std::set(rolls.begin(), rolls.end()).size(), rolls.size());

  std::array<int, 6> faces{};
  double mean = 0;
  for (const auto& [bits, face, x, y, z] : rolls) {
    ++faces.at(face);
    ASSERT_TRUE(std::min({x, y, z}) >= 0 && std::max({x, y, z}) < 1);
    ASSERT_NE(bits >> 8, static_cast<std::uint32_t>(x * 0x1p24f));
    mean += (x + y + z) / 18'000;
  }
  // Five standard deviations.
  for (const int count : faces) EXPECT_NEAR(count, 1000, 145);
  EXPECT_NEAR(mean, 0.5, 0.011);
}

TEST_P(OnEitherSide, AnArrayShowsEachPatchAndUploadsOnlyThat) {
  SharedArray<Flow> flow(world, "flow", 100'000, {{1, 2, 3}, 10});
  const auto boats = populate(3, [](int i) { return Components{Place{}, Health{i * 49'999}}; });
  world.run(kernels::drift, side, flow);
  gpu.wait();
  const std::uint64_t before = gpu.statistics().bytes_uploaded;
  flow.patch(49'999, &Flow::drag, 20);
  flow.set(99'998, {{7, 8, 9}, 0});
  world.run(kernels::drift, side, flow);
  gpu.wait();
  EXPECT_EQ(gpu.statistics().bytes_uploaded - before, side == on_gpu ? 4 + sizeof(Flow) : 0);
  EXPECT_EQ(world.get<Place>(boats[0]).cell, glm::ivec3(11, 2, 100'003));
  EXPECT_EQ(world.get<Place>(boats[1]).cell, glm::ivec3(21, 2, 100'003));
  EXPECT_EQ(world.get<Place>(boats[2]).cell, glm::ivec3(7, 8, 100'009));
}

TEST_F(OnTheGpu, AnArrayRefusesWhatIsNotInIt) {
  SharedArray<std::uint32_t> array(world, "counts", 200'000, 5);
  const std::vector<std::uint32_t> nines(100'000, 9);
  EXPECT_TRUE(fails([&] { array.set(100'001, nines); }, ErrorCode::out_of_range, {"array 'counts'", "200000"}));
  EXPECT_TRUE(fails([&] { (void)array.get(200'000); }, ErrorCode::out_of_range));
  EXPECT_EQ(array.get(199'999), 5u);
  array.set(99'999, nines);
  EXPECT_THAT((std::array{array.get(99'998), array.get(99'999), array.get(199'998), array.get(199'999)}),
              ElementsAre(5, 9, 9, 5));
  World other;
  EXPECT_TRUE(fails([&] { other.run(kernels::tread, on_cpu, array); }, ErrorCode::invalid_argument, {"another world"}));
}

TEST_P(OnEitherSide, AtomicsOfBothSidesAndCpuWritesAllCount) {
  SharedArray<std::uint32_t> steps(world, "steps", 4, 1);
  populate(9000, [](int i) { return Health{i % 3}; });
  world.run(kernels::tread, on_gpu, steps);
  steps.set(1, 100);
  world.run(kernels::tread, side, steps);
  world.run(kernels::tread, on_gpu, steps);
  EXPECT_THAT((std::array{steps.get(0), steps.get(1), steps.get(2), steps.get(3)}),
              ElementsAre(18'001, 12'100, 18'001, 1));
  EXPECT_THAT(world.waits(), ::testing::Contains(::testing::Field(&WaitInfo::what, "array 'steps'")));
}

TEST_P(OnEitherSide, ASystemSeesWhatAnEarlierOneCountedIntoAFilledArray) {
  SharedArray<std::uint32_t> steps(world, "steps", 1);
  SharedArray<std::uint32_t> total(world, "total", 1);
  world.spawn(Health{0});
  world.add_system("tread", kernels::tread, on_gpu, steps);
  world.add_system("smear", kernels::smear, side, steps, total);
  world.step();
  steps.fill(100);
  world.step();
  EXPECT_EQ(total.get(0), 2u + 102u);
}

TEST_P(OnEitherSide, KernelsReadTablesAndCountIntoThem) {
  Database db{gpu};
  auto& towns = db.table<Town>("towns");
  const Row rich = towns.add({.tax = 2});
  const Row gone = towns.add({.tax = 50});
  towns.remove(gone);
  towns.add({.tax = 60});
  populate(5000, [&](int i) { return Components{Health{i % 6}, Home{rich}}; });
  const Entity homeless = world.spawn(Health{1}, Home{gone}, Frozen{});

  world.run(kernels::pay, side, towns);
  world.run(kernels::enrol, side, towns, KernelOptions{.filter = world.filter<Without<Frozen>>()});

  EXPECT_EQ(world.get<Health>(homeless).points, 1);
  const Town town = towns.read_now(rich);
  EXPECT_EQ(std::tie(town.people, town.weakest, town.strongest), std::tuple(5000u, -2, 3));
  EXPECT_EQ(town.seen, 0b111111u << 6);
  EXPECT_EQ(town.unseen, ~town.seen);
}

TEST_P(OnEitherSide, AKernelTellsARowOfAnotherTableFromItsOwn) {
  Database db{gpu};
  auto& towns = db.table<Town>("towns");
  const Entity citizen = world.spawn(Health{10}, Home{towns.add({.tax = 2})});
  const Entity villager = world.spawn(Health{10}, Home{db.table<Town>("villages").add({})});
  world.run(kernels::pay, side, towns);
  EXPECT_EQ(world.get<Health>(citizen).points, 8);
  EXPECT_EQ(world.get<Health>(villager).points, 10);
}

TEST_F(OnTheGpu, ASystemOnWorkersCannotFetchATableThatItCaptured) {
  Database db{gpu};
  auto& towns = db.table<Town>("towns");
  const Entity citizen = world.spawn(Health{10}, Home{towns.add({.tax = 2})});
  const auto pay = [&](Health& health, const Home& home) { health.points -= towns.get(home.town).tax; };
  auto raise = db.compute(towns, "row.tax += 1;");
  raise.run();
  world.each(pay);
  EXPECT_EQ(world.get<Health>(citizen).points, 7);
  raise.run();
  EXPECT_TRUE(fails([&] { world.run(pay); }, ErrorCode::invalid_state, {"table 'towns' is newer on the GPU", "pull"}));
  towns.pull();
  world.run(pay);
  EXPECT_EQ(world.get<Health>(citizen).points, 3);
}

/// Lavapipe would give the right values with no barrier at all.
TEST_F(OnTheGpu, ABarrierPartsAWriterFromThoseThatLookItsValuesUp) {
  world.spawn(Depth{}, Target{world.spawn(Health{}, Frozen{})}, Dice{});
  const auto barriers_before = [&](const auto& kernel) {
    const std::uint64_t before = gpu.statistics().barriers;
    world.run(kernel, on_gpu);
    return gpu.statistics().barriers - before;
  };
  for (int round = 0; round < 2; ++round) {
    world.run(kernels::hurt, on_gpu);
    world.run(kernels::roll, on_gpu);
    world.run(kernels::scout, on_gpu);
  }
  EXPECT_EQ(barriers_before(kernels::hurt), 1u);
  EXPECT_EQ(barriers_before(kernels::roll), 0u);
  EXPECT_EQ(barriers_before(kernels::scout), 1u);
}

TEST_F(OnTheGpu, OneDispatchCoversAllArchetypesAndASteadyFrameMovesNothing) {
  const auto entities = populate(9000, [](int) { return Components{Place{}, Pace{{1, 0, 0}}}; });
  for (int i = 0; i < 40; ++i) world.add_bytes(entities[i], world.tag("kind " + std::to_string(i)), {});
  world.run(kernels::walk, on_gpu, 1);
  gpu.wait();
  const Statistics before = gpu.statistics();
  world.run(kernels::walk, on_gpu, 2);
  const Statistics spent = gpu.statistics() - before;
  EXPECT_EQ(spent.dispatches, 1u);
  EXPECT_EQ(spent.bytes_uploaded + spent.bytes_read_back + spent.copies, 0u);
  for (const Entity entity : entities) ASSERT_EQ(world.get<Place>(entity).cell.x, 3);
}

}  // namespace
}  // namespace game
