#pragma once

#include <cstdint>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/settings.hpp"

namespace ecology {

/// Counts the paths that a random test's worlds took, so that it can require those that it is about.
struct Tally {
  std::uint64_t ticks = 0;
  std::uint64_t applied = 0;   ///< Ticks whose commands the device applied.
  std::uint64_t repeated = 0;  ///< Steady ticks that the CPU did not record.
  std::uint64_t stops = 0;     ///< Times that a condition was met.
  std::uint64_t searches = 0;  ///< Of a grid that the device built from rows that were ahead.
};

/// Each test has a range of seeds to itself.
inline constexpr unsigned seeds_a_test = 1 << 20;

/// The first few seeds, which CI plays on a software driver, take short stretches of ticks. The others take long ones,
/// between which a real GPU seldom waits.
inline unsigned longest_stretch(unsigned seed, unsigned at_first, unsigned later) {
  return seed % seeds_a_test < 4 ? at_first : later;
}

/// Calls `play(seed, tally)` for each seed until one fails, and prints the tally. THRONG_TEST_SEEDS asks for a longer
/// run, and THRONG_TEST_FIRST_SEED for another.
template <class Play>
Tally play_seeds(unsigned range, unsigned seeds, const Play& play) {
  const unsigned shift = throng::test::setting("THRONG_TEST_FIRST_SEED", 0);
  const unsigned count = throng::test::setting("THRONG_TEST_SEEDS", seeds);
  Tally tally;
  for (unsigned i = 0; i < count && !::testing::Test::HasFailure(); ++i) {
    SCOPED_TRACE(fmt::format("THRONG_TEST_FIRST_SEED={}", shift + i));
    EXPECT_NO_THROW(play(range * seeds_a_test + shift + i, tally));
  }
  fmt::print("{} ticks, of which the device applied {}: the commands of {}, and {} repeats\n", tally.ticks,
             tally.applied + tally.repeated, tally.applied, tally.repeated);
  return tally;
}

}  // namespace ecology
