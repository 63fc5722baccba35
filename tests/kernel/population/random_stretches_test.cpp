// Random programs that take many ticks in one call, against single steps of the world that has only a CPU.

#include "kernel/population/random_ecology.hpp"

namespace ecology {
namespace {

/// The CPU's world goes first, and cuts the stretch short if it is getting dear.
void play_stretch(RandomEcology& ecology, uint longest, Tally& tally) {
  const std::optional<Stop> stop = Stop::any(ecology.dice);
  uint ticks = ecology.dice.below(ecology.dice.one_in(4) ? 12 : longest);
  bool met = false;
  for (uint made = 0, rows = 0; made < ticks && !met; ++made) {
    met = ecology.tick_plain(stop);
    rows += ecology.plain.size();
    if (ecology.is_overgrown() || rows > 10'000 + 300 * longest) ticks = made + 1;
  }
  const RandomEcology::Mark before = ecology.mark();
  ASSERT_EQ(ecology.mixed.step(ticks, Stop::condition(stop)), met);
  ASSERT_EQ(ecology.mixed.tick(), ecology.plain.tick());
  ecology.count_ticks(before);
  tally.stops += met ? 1 : 0;
}

Tally play_stretches(Habits habits, uint short_stretch, uint long_stretch, unsigned range) {
  return play_seeds(range, 3, [&](unsigned seed, Tally& tally) {
    habits.searches = seed % 4 == 1;
    World world(throng::test::shared_context(), {.seed = seed});
    RandomEcology ecology(world, seed, habits, tally);
    ecology.add_systems(~seed);
    for (int stretch = 0; stretch < 8 && !::testing::Test::HasFailure(); ++stretch) {
      SCOPED_TRACE("stretch " + std::to_string(stretch));
      for (uint left = ecology.dice.below(4); left != 0; --left) ecology.meddle();
      ecology.keep_size_in_range();
      // So that steady ticks too begin with the rows ahead.
      if (ecology.dice.one_in(2)) ecology.apply(ecology.kernel(ecology.any_deed(ecology.dice, false), {}, {}));
      play_stretch(ecology, longest_stretch(seed, short_stretch, long_stretch), tally);
    }
    ecology.compare();
  });
}

TEST(RandomStretches, OfSteadyTicksAreRepeatedAndGiveWhatSingleStepsGive) {
  const Tally tally = play_stretches({.steady = true, .host_odds = 0, .target = 1, .large_odds = 6}, 120, 3000, 3);
  EXPECT_GT(tally.repeated, tally.ticks / 2);
  EXPECT_GT(tally.stops, 0u);
}

TEST(RandomStretches, OfBirthsAndDeathsGiveWhatSingleStepsGive) {
  const Tally tally = play_stretches({.host_odds = 32, .target = 200, .large_odds = 6}, 40, 200, 4);
  EXPECT_GT(tally.applied, tally.ticks / 4);
  EXPECT_GT(tally.stops, 0u);
}

}  // namespace
}  // namespace ecology
