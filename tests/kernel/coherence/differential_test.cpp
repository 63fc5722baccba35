#include <string>

#include "kernel/coherence/program.hpp"
#include "support/gpu.hpp"
#include "support/settings.hpp"

namespace physics {
namespace {

using throng::test::setting;

/// THRONG_TEST_SEEDS asks for a longer run, and THRONG_TEST_FIRST_SEED for another.
void play_programs(bool exact_floats, unsigned seeds) {
  // With room for more batches than frames, no request is refused.
  Context gpu(test::for_tests({.frames_in_flight = 4, .batches_in_flight = 8}));
  const unsigned first = setting("THRONG_TEST_FIRST_SEED", 0);
  std::uint64_t waits = 0;
  std::uint64_t answers = 0;
  for (unsigned seed = first; seed < first + setting("THRONG_TEST_SEEDS", seeds); ++seed) {
    Program program(gpu, seed, exact_floats);
    for (int action = 0; action <= 400; ++action) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", action " + std::to_string(action));
      action < 400 ? program.act() : program.compare_all();
      if (::testing::Test::HasFailure()) return;
    }
    waits += program.statistics().waits;
    answers += program.answers_checked;
  }
  EXPECT_GT(waits, 0u);
  EXPECT_GT(answers, 0u);
  EXPECT_GT(gpu.statistics().rows_moved, 0u);
}

TEST(Differential, AnyMixOfSidesGivesTheAllCpuWorldAndMovesOnlyWhatChanged) { play_programs(false, 6); }
TEST(Differential, AnyMixOfSidesUnderExactFloatsGivesTheCompiledWorld) { play_programs(true, 3); }

}  // namespace
}  // namespace physics
