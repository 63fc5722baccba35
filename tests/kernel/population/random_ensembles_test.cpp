// Random ensembles, each of whose runs is held against a world of its own that has only a CPU.

#include <memory>

#include "throng/ecs/ensemble.hpp"

#include "kernel/population/random_ecology.hpp"

namespace ecology {
namespace {

/// The runs start with one model's kernels, and each with its own seed, population and parameters.
class RandomEnsemble {
 public:
  RandomEnsemble(unsigned seed, const Habits& habits, Tally& tally)
      : dice_(seed),
        tally_(tally),
        runs_(3 + dice_.below(4)),
        ensemble_(throng::test::shared_context(), {.count = static_cast<uint>(runs_.size()), .seed = seed * 8ull},
                  [this, seed, habits](World& world, const throng::RunPlan& plan) {
                    Run& run = runs_[plan.index];
                    run = {std::make_unique<RandomEcology>(world, dice_.below(UINT32_MAX), habits, tally_)};
                    run.ecology->add_systems(~seed);
                  }) {}

  void meddle() {
    for (uint index = 0; index < runs_.size(); ++index) {
      SCOPED_TRACE("run " + std::to_string(index));
      Run& run = runs_[index];
      const uint lot = dice_.below(10);
      if (lot == 0) {
        reset(index);
      } else if (run.has_ended ? lot < 8 : lot == 1) {
        run.has_ended ? ensemble_.resume(index) : ensemble_.end_run(index);
        run.has_ended = !run.has_ended;
      }
      RandomEcology& ecology = *run.ecology;
      if (dice_.one_in(3)) ecology.meddle();
      ecology.keep_size_in_range();
      if (dice_.one_in(4)) ecology.apply(ecology.kernel(ecology.any_deed(dice_, false), {}, {}));
    }
  }

  void step(uint longest) {
    const std::optional<Stop> stop = Stop::any(dice_);
    const uint ticks = step_plain(dice_.below(dice_.one_in(4) ? 5 : longest), 5000 + 300 * longest, stop);
    std::vector<RandomEcology::Mark> before;
    before.reserve(runs_.size());
    for (const Run& run : runs_) before.push_back(run.ecology->mark());
    ensemble_.step(ticks, Stop::condition(stop));
    for (uint index = 0; index < runs_.size(); ++index) {
      ASSERT_EQ(ensemble_.has_ended(index), runs_[index].has_ended) << "run " << index;
      ASSERT_EQ(ensemble_[index].tick(), runs_[index].ecology->plain.tick()) << "run " << index;
      runs_[index].ecology->count_ticks(before[index]);
    }
    ASSERT_EQ(ensemble_.running(), std::ranges::count(runs_, false, &Run::has_ended));
  }

  void compare() const {
    for (uint index = 0; index < runs_.size(); ++index) {
      SCOPED_TRACE("run " + std::to_string(index));
      runs_[index].ecology->compare();
    }
  }

 private:
  struct Run {
    std::unique_ptr<RandomEcology> ecology;
    bool has_ended = false;
  };

  /// Some are dropped with their rows still ahead.
  void reset(uint index) {
    if (!dice_.one_in(4)) runs_[index].ecology->compare();
    const std::optional<std::uint64_t> seed = dice_.one_in(2) ? std::optional(dice_.below(1000)) : std::nullopt;
    const std::uint64_t expected = seed.value_or(ensemble_.plan(index).seed);
    ensemble_.reset(index, seed);
    ASSERT_EQ(ensemble_[index].seed(), expected);
  }

  /// Returns the ticks to ask for, which are fewer if they were getting dear.
  uint step_plain(uint ticks, std::uint64_t rows_a_run, const std::optional<Stop>& stop) {
    std::uint64_t rows = 0;
    for (uint made = 0; made < ticks; ++made) {
      for (Run& run : runs_) {
        if (run.has_ended) continue;
        run.has_ended = run.ecology->tick_plain(stop);
        tally_.stops += run.has_ended ? 1 : 0;
        rows += run.ecology->plain.size();
        if (run.ecology->is_overgrown() || rows > rows_a_run * runs_.size()) ticks = made + 1;
      }
    }
    return ticks;
  }

  Dice dice_;
  Tally& tally_;
  std::vector<Run> runs_;
  throng::Ensemble ensemble_;
};

Tally play_ensembles(Habits habits, uint short_stretch, uint long_stretch, unsigned range) {
  return play_seeds(range, 2, [&](unsigned seed, Tally& tally) {
    habits.searches = seed % 4 == 1;
    RandomEnsemble ensemble(seed, habits, tally);
    for (int stretch = 0; stretch < 6 && !::testing::Test::HasFailure(); ++stretch) {
      SCOPED_TRACE("stretch " + std::to_string(stretch));
      ensemble.step(longest_stretch(seed, short_stretch, long_stretch));
      ensemble.meddle();
    }
    ensemble.compare();
  });
}

TEST(RandomEnsembles, OfSteadyRunsAreRepeatedAndGiveWhatEachGivesAlone) {
  const Tally tally = play_ensembles({.steady = true, .host_odds = 0, .target = 1, .large_odds = 16}, 40, 1500, 5);
  EXPECT_GT(tally.repeated, tally.ticks / 2);
  EXPECT_GT(tally.stops, 0u);
}

TEST(RandomEnsembles, WithBirthsAndDeathsGiveWhatEachRunGivesAlone) {
  const Tally tally = play_ensembles({.host_odds = 48, .target = 150, .large_odds = 16}, 8, 100, 6);
  EXPECT_GT(tally.applied, tally.ticks / 4);
  EXPECT_GT(tally.stops, 0u);
}

}  // namespace
}  // namespace ecology
