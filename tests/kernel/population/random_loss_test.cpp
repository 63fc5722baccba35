// Random programs that lose the device at a random point.

#include <deque>

#include "kernel/population/random_ecology.hpp"
#include "support/fault_driver.hpp"

namespace ecology {
namespace {

using throng::ErrorCode;
using throng::Result;
using throng::Side;
using throng::test::FaultDriver;

using Lives = std::vector<std::pair<Entity, uint>>;

Lives lives_in(World& world) {
  Lives lives;
  world.each([&](Entity entity, const Life& life) { lives.emplace_back(entity, life.seed); });
  return lives;
}

/// A world that the CPU has looked at once, and that then runs ahead until the device is lost.
class DoomedEcology {
 public:
  /// A steady one has its births and deaths between its calls of `step`.
  DoomedEcology(Context& gpu, unsigned seed, bool steady, Tally& tally)
      : world_(gpu, {.seed = seed}),
        ecology_(world_, seed, {.steady = steady, .host_odds = 0, .large_odds = 4}, tally),
        steady_(steady) {
    // Few kernels, since each loss takes a new context.
    const std::array deeds{Deed::replace, Deed::breed, Deed::flip, Deed::hunt};
    ecology_.apply(ecology_.kernel(steady ? Deed::drift : deeds[ecology_.dice.below(4)], "first", {}));
    ecology_.apply(ecology_.kernel(Deed::count, "census", {}));
    if (!steady) ecology_.apply(ecology_.kernel(Deed::regulate, "regulate", {}));
    for (uint left = ecology_.dice.below(3); left != 0; --left) step();
    ecology_.compare();
    last_seen_ = ecology_.plain.save();
    was_ahead_ = false;
  }

  /// Returns false once it has met the loss.
  bool step() {
    const std::optional<Stop> stop = Stop::any(ecology_.dice);
    const Result<> outcome = throng::detail::attempt([&] {
      if (steady_) ecology_.apply(ecology_.kernel(Deed::replace, {}, {}));
      const RandomEcology::Mark before = ecology_.mark();
      world_.step(1 + ecology_.dice.below(steady_ ? 60 : 8), Stop::condition(stop));
      ecology_.count_ticks(before);
    });
    while (ecology_.plain.tick() < world_.tick()) ecology_.tick_plain();
    was_ahead_ = was_ahead_ || rows_are_ahead(world_);
    if (!outcome) {
      EXPECT_EQ(outcome.error().code(), ErrorCode::device_lost) << outcome.error().what();
    }
    return static_cast<bool>(outcome);
  }

  /// Returns whether it had rows ahead to lose.
  bool check_after_loss() {
    World& plain = ecology_.plain;
    plain.load(last_seen_);
    EXPECT_EQ(lives_in(world_), lives_in(plain));
    if (was_ahead_) {
      EXPECT_THAT(world_.lost_components(), testing::Contains(world_.component<Life>()));
    }
    const Result<> refused = world_.try_step();
    EXPECT_TRUE(!refused && refused.error().code() == ErrorCode::device_lost);

    // The free ids and the values are those of that time too, and the CPU goes on from there.
    for (const Deed deed : {Deed::breed, Deed::die, Deed::moult, Deed::replace})
      ecology_.apply(ecology_.kernel(deed, {}, {}), on_cpu);
    EXPECT_EQ(lives_in(world_), lives_in(plain));
    World loaded;
    loaded.load(world_.save());
    EXPECT_EQ(lives_in(loaded), lives_in(plain));
    return was_ahead_;
  }

 private:
  World world_;
  RandomEcology ecology_;
  bool steady_;
  std::vector<std::byte> last_seen_;
  bool was_ahead_ = false;
};

TEST(RandomFailures, OfTheWholeDeviceLeaveTheEntitiesThatTheCpuLastHad) {
  std::uint64_t lost_ahead = 0;
  const Tally sum = play_seeds(10, 2, [&](unsigned seed, Tally& tally) {
    FaultDriver driver;
    Context gpu(driver.options());
    Dice dice(seed);
    std::deque<DoomedEcology> worlds;
    for (int i = 0; i < 4; ++i) worlds.emplace_back(gpu, dice.below(UINT32_MAX), i % 2 == 1, tally);
    // The loss shows first in a submission, or in the next poll or wait.
    driver.on_submit = [&driver, left = dice.below(60), in_submission = dice.one_in(2)]() mutable {
      driver.lost = driver.lost || (in_submission && left-- == 0);
    };
    for (uint left = 4 + dice.below(12); worlds[dice.below(worlds.size())].step(); --left) {
      if (left == 0) driver.lost = true;
    }
    for (DoomedEcology& world : worlds) lost_ahead += world.check_after_loss() ? 1 : 0;
  });
  EXPECT_GT(lost_ahead, 0u);
  EXPECT_GT(sum.repeated, 0u);
}

}  // namespace
}  // namespace ecology
