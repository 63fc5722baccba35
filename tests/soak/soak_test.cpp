// Tables, entities and characters come and go in one context. All their numbers fall to nothing and rise again in
// each wave, and memory is measured at the bottom and the top of every wave.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

#include <fmt/core.h>

#include "throng/gpu/buffer.hpp"

#include "soak/bank.hpp"
#include "soak/swarm.hpp"
#include "soak/troupe.hpp"
#include "support/gpu.hpp"
#include "support/heap.hpp"

namespace soak {
namespace {

enum Measure : std::size_t { heap, resident, used, reserved, staging, measures };
constexpr std::array<std::string_view, measures> measure_names{"heap", "resident", "device, used", "device, reserved",
                                                               "staging"};
using Bytes = std::array<std::uint64_t, measures>;

/// The most that was measured in some waves.
struct Marks {
  Bytes empty{};
  Bytes full{};
};

class Soak {
 public:
  explicit Soak(const throng::ContextOptions& options) : gpu(options) {}

  /// Begins and ends at the top.
  Marks run(int waves, int wave_frames, int frames_between_checks) {
    Marks marks;
    for (int frame = 1; frame <= waves * wave_frames && !::testing::Test::HasFailure(); ++frame) {
      // The bottom lasts long enough for the last mayfly to go.
      const int from_bottom = std::abs(frame % wave_frames - wave_frames / 2);
      constexpr int rest = 2 * Swarm::longest_life;
      const int rise = wave_frames / 2 - rest;
      run_frame(std::max(from_bottom - rest, 0) / static_cast<double>(rise), frame % frames_between_checks == 0);
      if (from_bottom == 0) {
        EXPECT_EQ(world.size(), 1U) << "only the perch";
        measure(marks.empty);
      }
      if (frame % wave_frames == 0) measure(marks.full);
    }
    return marks;
  }

  throng::Context gpu;
  /// A new block is as large as all before it, so this gives the rest one block of 1.5 times what it uses at the top.
  /// Without it, that would fill 95% of two blocks, and chance would decide in which wave a third is added.
  throng::Buffer first_block{gpu, {.size = 12 << 20}};
  throng::World world{gpu};
  Bank bank{gpu};
  Troupe troupe{gpu, world};
  Swarm swarm{world};

 private:
  void run_frame(double fullness, bool checked) {
    const auto share_of = [fullness](int most) { return static_cast<std::size_t>(std::ceil(fullness * most)); };
    const std::uint64_t number = gpu.statistics().frames;
    gpu.begin_frame();
    bank.frame(share_of(150));
    swarm.before_step(share_of(24));
    troupe.before_step(share_of(10));
    world.step();
    swarm.after_step();
    // On a software device these two take most of the time. Characters come and go at every step all the same.
    if (number % 64 == 0) swarm.look_around(number % 256 == 0 ? throng::on_gpu : throng::on_cpu);
    if (checked || number % 2 == 0) troupe.update(number % 23 == 0 ? throng::on_cpu : throng::on_gpu);
    if (checked) {
      SCOPED_TRACE(number);
      bank.check();
      swarm.check();
      troupe.check();
    }
    gpu.end_frame();
    EXPECT_GT(gpu.frame_statistics().submissions, 0U) << number;
  }

  void measure(Bytes& most) {
    gpu.wait();
    const throng::MemoryUse device = gpu.memory();
    const Bytes now{throng::test::heap_bytes(), throng::test::resident_bytes(), device.used_bytes,
                    device.reserved_bytes, device.staging_bytes};
    std::ranges::transform(most, now, most.begin(), [](std::uint64_t a, std::uint64_t b) { return std::max(a, b); });
  }
};

TEST(Churn, OfTablesEntitiesAndCharactersKeepsEveryValueRightInEveryFrame) {
  Soak soak(throng::test::for_tests());
  const Marks first = soak.run(2, 100, 1);
  const Marks second = soak.run(1, 100, 1);
  EXPECT_EQ(second.empty[used], first.empty[used]);
  EXPECT_GT(soak.troupe.poses_checked, 500U);
}

TEST(Churn, For100000FramesLeavesHostAndDeviceMemoryFlat) {
  // The test above has the validation layers. Here they would take minutes, and memory of their own.
  throng::ContextOptions options = throng::test::for_tests({.staging_bytes = 32 << 10});
  options.validation = false;
  // A software device's blocks come from the heap. The first use of a part of one would otherwise look like growth.
  throng::test::scribble_on_heap();
  Soak soak(options);
  const Marks warm = soak.run(10, 1000, 1000);
  const Marks later = soak.run(90, 1000, 1000);

  // The host's figures include the driver's own, and staging follows how far ahead the CPU happens to get. The
  // allowances for it and for the heap are less than a byte a frame.
  constexpr Bytes allowance{64 << 10, 1 << 20, 0, 0, 48 << 10};
  // At the top, runs of random lengths take a few more or fewer of the incomes' pages, of 768 bytes each.
  constexpr Bytes for_contents{0, 0, 4 * 768UL, 0, 0};
  fmt::print("{:<18}{:>28}{:>28}\n", "Most bytes", "first 10,000 frames", "other 90,000");
  for (std::size_t which = 0; which < measures; ++which) {
    fmt::print("{:<18}{:>14}{:>14}{:>14}{:>14}\n", measure_names[which], warm.empty[which], warm.full[which],
               later.empty[which], later.full[which]);
    EXPECT_LE(later.empty[which], warm.empty[which] + allowance[which]) << measure_names[which];
    EXPECT_LE(later.full[which], warm.full[which] + allowance[which] + for_contents[which]) << measure_names[which];
  }
  const throng::Statistics& done = soak.gpu.statistics();
  fmt::print("{} frames, {} submissions, {} dispatches; {} answers, {} mayflies, {} actors, {} rigs\n", done.frames,
             done.submissions, done.dispatches, soak.bank.answers_checked, soak.swarm.deaths, soak.troupe.spawns,
             soak.troupe.loads);
  EXPECT_EQ(done.frames, 100'000U);
  EXPECT_GT(soak.bank.answers_checked, 50'000U);
  EXPECT_GT(soak.swarm.deaths, 50'000U);
  EXPECT_GT(soak.troupe.loads, 1000U);
}

}  // namespace
}  // namespace soak
