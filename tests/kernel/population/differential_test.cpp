// Random programs of births, deaths and moves, on random sides, against the world that has only a CPU.

#include "kernel/population/random_ecology.hpp"

namespace ecology {
namespace {

void play_single_ticks(Context& gpu, unsigned seed, const Habits& habits, Tally& tally) {
  World world(gpu, {.seed = seed});
  RandomEcology ecology(world, seed, habits, tally);
  ecology.add_systems(~seed);
  const uint restlessness = 5 + ecology.dice.below(45);
  for (int action = 0; action < 150 && !::testing::Test::HasFailure(); ++action) {
    SCOPED_TRACE("action " + std::to_string(action));
    ecology.keep_size_in_range();
    if (ecology.dice.below(100) < restlessness) {
      ecology.meddle();
    } else if (habits.searches && ecology.dice.one_in(4)) {
      ecology.search();
    } else {
      const bool in_frame = ecology.dice.one_in(2);
      if (in_frame) gpu.begin_frame();
      ecology.tick_plain();
      world.step();
      if (in_frame) gpu.end_frame();
      ++tally.ticks;
      tally.applied += rows_are_ahead(world) ? 1 : 0;
    }
  }
  ecology.compare();
}

Tally play_ecologies(Context& gpu, const Habits& habits, unsigned range, unsigned seeds) {
  const Tally tally =
      play_seeds(range, seeds, [&](unsigned seed, Tally& sum) { play_single_ticks(gpu, seed, habits, sum); });
  EXPECT_GT(tally.applied, tally.ticks / 4);
  return tally;
}

TEST(RandomPopulations, AreTheAllCpuWorld) { play_ecologies(throng::test::shared_context(), {}, 0, 8); }

TEST(RandomPopulations, AreSoWithNoRoomForTheWorstCase) {
  Context gpu(throng::test::for_tests({.memory_budget = 96 << 20}));
  play_ecologies(gpu, {}, 1, 3);
}

TEST(RandomPopulations, HaveTheSameNeighboursWhileTheyAreAhead) {
  const Habits habits{.searches = true, .host_odds = 32, .target = 500, .large_odds = 3};
  const Tally tally = play_ecologies(throng::test::shared_context(), habits, 2, 2);
  EXPECT_GT(tally.searches, tally.ticks / 20);
}

}  // namespace
}  // namespace ecology
