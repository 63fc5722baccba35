// Random programs that run out of memory at random points.

#include <deque>

#include "throng/ecs/ensemble.hpp"
#include "throng/gpu/buffer.hpp"

#include "ecs/world/world_state.hpp"
#include "kernel/population/random_ecology.hpp"
#include "support/fault_driver.hpp"
#include "support/heap.hpp"

namespace ecology {
namespace {

using throng::ErrorCode;
using throng::Result;
using throng::Side;
using throng::test::FaultDriver;

/// Makes a call while memory is short in some way, and gives its outcome. A greater allowance lets it get further.
using Shortage = std::function<Result<>(uint allowance, throng::FunctionRef<void()>)>;

/// Plays a program whose every call may fail. After an error, the world must be one that the CPU passes through.
class FailingEcology {
 public:
  /// Those with one `model` have the same kernels.
  FailingEcology(World& world, unsigned model, const Shortage& shortage, Tally& tally)
      : world_(world),
        ecology_(world, static_cast<unsigned>(world.seed()),
                 {.steady = model % 3 == 0, .searches = model % 2 == 1, .host_odds = 0, .large_odds = 4}, tally),
        shortage_(shortage) {
    // Each system is a stage, so that a tick which fails has run some first few of them.
    const throng::KernelOptions alone{.sync_before = true};
    Dice shared(model);
    for (int system = 0; system < 2; ++system)
      add(ecology_.kernel(ecology_.any_deed(shared, model % 3 == 0), std::to_string(system), alone));
    add(ecology_.kernel(Deed::count, "census", alone));
    if (model % 3 != 0)
      add([&](World& each, Side side) { each.add_system("regulate", kernels::regulate, side, 300u, alone); });
  }

  void act() {
    ecology_.keep_size_in_range();
    const uint lot = ecology_.dice.below(8);
    if (lot < 3) return step();
    // Its draws of random numbers would show a run that was made twice, because its commands had been dropped.
    if (lot < 4) return run(ecology_.kernel(Deed::regulate, {}, {}));
    if (lot < 6) return run(ecology_.kernel(ecology_.any_deed(ecology_.dice, false), {}, {}));
    if (lot < 7) return call(ecology_.any_direct_change());
    call([trims = ecology_.dice.one_in(2)](World& world, Side) { trims ? world.trim() : (void)world.hash(); });
  }
  /// Steps the ensemble whose runs these are.
  static void step_together(throng::Ensemble& ensemble, std::deque<FailingEcology>& runs) {
    FailingEcology& first = runs.front();
    const std::optional<Stop> stop = Stop::any(first.ecology_.dice);
    const uint ticks = 1 + first.ecology_.dice.below(8);
    std::vector<RandomEcology::Mark> before;
    before.reserve(runs.size());
    for (const FailingEcology& run : runs) before.push_back(run.ecology_.mark());
    const bool failed = first.fails([&] { ensemble.step(ticks, Stop::condition(stop)); });
    for (uint index = 0; index < runs.size(); ++index) {
      FailingEcology& run = runs[index];
      run.error_ = first.error_;
      run.ecology_.count_ticks(before[index]);
      failed ? run.follow_failed_step(stop) : run.follow_step(ticks, stop, ensemble.has_ended(index));
      ensemble.resume(index);
    }
  }
  void compare() const { ecology_.compare(); }

  std::uint64_t errors = 0;

 private:
  /// On the CPU a gate stands before each system, where a tick can be made to fail.
  void add(const RandomEcology::Change& system) {
    ecology_.plain.add_system("gate " + std::to_string(gates_), [this, gate = gates_](World&) {
      if (closed_gate_ == gate) throw std::runtime_error("closed");
    });
    ++gates_;
    ecology_.apply(system);
  }

  /// Small ones come more often, since most calls allocate little. The calls that have none let the rows get ahead.
  std::optional<uint> any_allowance() {
    Dice& dice = ecology_.dice;
    return dice.one_in(3) ? std::nullopt : std::optional(dice.below(std::size_t{1} << dice.below(10)));
  }

  bool fails(throng::FunctionRef<void()> work) { return fails(work, any_allowance()); }
  bool fails(throng::FunctionRef<void()> work, std::optional<uint> allowance) {
    const Result<> outcome = allowance ? shortage_(*allowance, work) : throng::detail::attempt(work);
    if (outcome) return false;
    error_ = outcome.error().what();
    EXPECT_EQ(outcome.error().code(), ErrorCode::out_of_memory) << error_;
    ++errors;
    return true;
  }

  /// One that fails has changed nothing.
  void call(const RandomEcology::Change& change) {
    if (fails([&] { change(world_, on_gpu); })) {
      SCOPED_TRACE(error_);
      ecology_.compare_entities();
      change(world_, on_gpu);
    }
    change(ecology_.plain, on_cpu);
    ecology_.apply([](World& world, Side) { world.sync(); });
  }

  /// Either the run is refused whole, or all of its commands wait. Each new try is allowed more, and so fails later.
  void run(const RandomEcology::Change& kernel) {
    const auto& outputs = throng::detail::ecs::state_of(world_).outputs;
    const auto go_on = [&] { outputs.has_commands() ? world_.sync() : kernel(world_, on_gpu); };
    std::optional<uint> allowance = any_allowance();
    uint tries = 0;
    for (; fails(go_on, allowance); ++tries) {
      ASSERT_TRUE(allowance) << error_;
      if (ecology_.dice.one_in(16)) {
        ASSERT_EQ(world_.select<>(), ecology_.plain.select<>()) << error_;
      }
      allowance = tries < 20 ? std::optional(*allowance + ecology_.dice.below(12)) : std::nullopt;
    }
    kernel(ecology_.plain, on_cpu);
    SCOPED_TRACE(error_);
    if (tries != 0 && ecology_.dice.one_in(2)) ecology_.compare_entities();
  }

  void step() {
    const std::optional<Stop> stop = Stop::any(ecology_.dice);
    const uint ticks = 1 + ecology_.dice.below(ecology_.dice.one_in(2) ? 3 : 20);
    const RandomEcology::Mark before = ecology_.mark();
    bool stopped = false;
    const bool failed = fails([&] { stopped = world_.step(ticks, Stop::condition(stop)); });
    ecology_.count_ticks(before);
    failed ? follow_failed_step(stop) : follow_step(ticks, stop, stopped);
  }

  void follow_step(uint ticks, const std::optional<Stop>& stop, bool stopped) {
    bool met = false;
    for (uint made = 0; made < ticks && !met; ++made) met = ecology_.tick_plain(stop);
    ASSERT_EQ(stopped, met);
    ASSERT_EQ(world_.tick(), ecology_.plain.tick());
  }

  /// The ticks before the last are whole, and of the last, each system has had all of its effect or none.
  void follow_failed_step(const std::optional<Stop>& stop) {
    SCOPED_TRACE(error_);
    World& plain = ecology_.plain;
    if (world_.tick() == plain.tick()) return ecology_.compare();
    while (plain.tick() + 1 < world_.tick()) ASSERT_FALSE(ecology_.tick_plain(stop));
    world_.sync();
    const std::uint64_t hash = world_.hash();
    const std::vector<std::byte> before = plain.save();
    for (uint gate = 0; gate <= gates_; ++gate) {
      plain.load(before);
      closed_gate_ = gate;
      (void)plain.try_step();
      if (plain.hash() == hash) break;
    }
    closed_gate_.reset();
    ecology_.compare_entities();
    ecology_.compare_history(plain.tick() - 1);
    ecology_.restart_history();
  }

  World& world_;
  RandomEcology ecology_;
  const Shortage& shortage_;
  uint gates_ = 0;
  std::optional<uint> closed_gate_;
  std::string error_;
};

void play_shortages(Context& gpu, unsigned range, const Shortage& shortage) {
  std::uint64_t errors = 0;
  const Tally tally = play_seeds(range, 6, [&](unsigned seed, Tally& sum) {
    std::deque<FailingEcology> runs;
    throng::Ensemble ensemble(
        gpu, {.count = 1 + seed % 2, .seed = seed * 2ull},
        [&](World& world, const throng::RunPlan&) { runs.emplace_back(world, seed / 2, shortage, sum); });
    Dice dice(seed);
    for (int action = 0; action < 25 && !::testing::Test::HasFailure(); ++action) {
      SCOPED_TRACE("action " + std::to_string(action));
      dice.one_in(4) ? FailingEcology::step_together(ensemble, runs) : runs[dice.below(runs.size())].act();
    }
    for (const FailingEcology& run : runs) {
      run.compare();
      errors += run.errors;
    }
  });
  fmt::print("{} calls failed\n", errors);
  EXPECT_GT(errors, 0u);
  EXPECT_GT(tally.applied, 0u);
}

TEST(RandomFailures, OfTheDriverLeaveNothingHalfApplied) {
  FaultDriver driver;
  driver.non_coherent = true;
  Context gpu(driver.options());
  play_shortages(gpu, 7, [&](uint allowance, throng::FunctionRef<void()> work) {
    driver.calls_until_failure = allowance / 8;
    Result<> outcome = throng::detail::attempt(work);
    driver.calls_until_failure.reset();
    driver.commands.clear();
    driver.labels.clear();
    return outcome;
  });
}

TEST(RandomFailures, OfTheBudgetLeaveNothingHalfApplied) {
  Context gpu(throng::test::for_tests({.memory_budget = 48 << 20}));
  play_shortages(gpu, 8, [&](uint allowance, throng::FunctionRef<void()> work) {
    gpu.wait();
    const throng::MemoryUse memory = gpu.memory();
    const std::uint64_t taken = memory.used_bytes + 4096 * (1 + allowance);
    std::optional<throng::Buffer> ballast;
    if (taken < memory.budget_bytes)
      ballast.emplace(gpu, throng::BufferOptions{.name = "ballast", .size = memory.budget_bytes - taken});
    Result<> outcome = throng::detail::attempt(work);
    ballast.reset();
    gpu.wait();
    return outcome;
  });
}

TEST(RandomFailures, OfTheHeapLeaveNothingHalfApplied) {
  play_shortages(throng::test::shared_context(), 9, [](uint allowance, throng::FunctionRef<void()> work) {
    return throng::detail::attempt([&] { throng::test::fail_allocation(allowance, work); });
  });
}

}  // namespace
}  // namespace ecology
