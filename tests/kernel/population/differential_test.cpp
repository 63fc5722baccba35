// Random programs of births, deaths and moves, on random sides, against the world that has only a CPU.

#include <cstdlib>
#include <optional>
#include <random>
#include <string>

#include "kernel/population/twins.hpp"

namespace ecology {
namespace {

unsigned setting(const char* name, unsigned usual) {
  const char* given = std::getenv(name);
  return given != nullptr ? static_cast<unsigned>(std::stoul(given)) : usual;
}

class RandomEcology {
 public:
  RandomEcology(Context& gpu, unsigned seed) : gpu_(gpu), random_(seed), twins_(gpu) {
    add_crowd(1 + below(500));
    if (below(2) == 0) add_crowd(4000 + below(5000));
    if (below(4) == 0) twins_.both([](World& world) { world.spawn(Name{}); });
    twins_.add("age", kernels::age);
    twins_.add("notice", kernels::notice, throng::KernelOptions{.schedule = "now and then"});
    for (int system = 0; system < 3; ++system) start_any_kernel("system " + std::to_string(system));
  }

  void act() {
    keep_size_in_range();
    const uint lot = below(100);
    if (lot < 100 - restlessness_) return tick();
    switch (below(8)) {
      case 0:
        return start_any_kernel("system " + std::to_string(below(4)));
      case 1:
        return start_any_kernel(std::nullopt);
      case 2:
        return change_directly();
      case 3:
        return read();
      case 4:
        return reload();
      case 5:
        return twins_.both([](World& world) { world.trim(); });
      case 6:
        return twins_.both([](World& world) { world.step("now and then"); });
      default:
        return twins_.compare();
    }
  }
  void compare() { twins_.compare(); }

  std::uint64_t ticks = 0;
  std::uint64_t ticks_ahead = 0;

 private:
  uint below(std::size_t end) { return static_cast<uint>(random_() % end); }

  Entity pick() {
    const std::vector<Entity> all = twins_.plain.select<>();
    return all.empty() ? Entity{} : all[below(all.size())];
  }

  void add_crowd(uint count) {
    const uint kind = below(4);
    const uint first = below(1 << 20);
    const Prey prey{pick()};
    twins_.both([&](World& world) {
      if (kind == 0) populate(world, count, first);
      if (kind == 1) populate(world, count, first, prey);
      if (kind == 2) populate(world, count, first, prey, coat_of(first), Sick{});
      if (kind == 3) populate(world, count / 4 + 1, first, Store{});
    });
  }

  /// Populations die out, and grow tenfold in one run.
  void keep_size_in_range() {
    const uint size = twins_.plain.count<Life>();
    if (size > 12'000) twins_.run(kernels::die, below(4) == 0 ? 256u : 230u);
    if (size < 400 && size != 0 && below(8) == 0) twins_.run(kernels::swarm, 9u);
    if (size == 0 && below(3) == 0) add_crowd(1 + below(100));
  }

  void start_any_kernel(const std::optional<std::string>& name) {
    const throng::KernelOptions options{.sync_before = below(4) == 0, .latency = below(16) == 0 ? 1u : 0u};
    const throng::Side side = below(16) == 0 ? on_cpu : on_gpu;
    const auto start = [&](const auto& kernel, auto... arguments) {
      launch_kernel(kernel, twins_.plain, name, on_cpu, arguments..., options);
      launch_kernel(kernel, twins_.mixed, name, side, arguments..., options);
    };
    const uint chance = below(3) == 0 ? below(4) : below(100);
    const uint which = below(23) / 2;
    if (which == 0) start(kernels::replace, chance * 2);
    if (which == 1) start(kernels::die, chance);
    if (which == 2) start(kernels::breed, chance);
    if (which == 3) start(kernels::flip);
    if (which == 4) start(kernels::moult, chance * 2);
    if (which == 5) start(kernels::hunt, chance * 2);
    if (which == 6) start(kernels::raise, chance);
    if (which == 7) start(kernels::adopt, chance);
    if (which == 8) start(kernels::stalk);
    if (which == 9) start(kernels::count);
    if (which == 10) start(kernels::swarm, below(2));
    if (which == 11) start(kernels::announce, chance);
  }

  void tick() {
    const bool in_frame = below(2) == 0;
    if (in_frame) gpu_.begin_frame();
    twins_.step();
    if (in_frame) gpu_.end_frame();
    ++ticks;
    ticks_ahead += rows_are_ahead(twins_.mixed) ? 1 : 0;
  }

  void change_directly() {
    const Entity entity = pick();
    const uint kind = entity ? below(7) : 0;
    const uint value = below(1 << 24);
    if (kind == 0) return add_crowd(1 + below(50));
    twins_.both([&](World& world) {
      if (kind == 1) world.destroy(entity);
      if (kind == 2) world.add(entity, coat_of(value));
      if (kind == 3) world.remove<Sick>(entity);
      if (kind == 4) world.add(entity, Life{value});
      if (kind == 5) world.commands().spawn(Life{value}, Prey{entity});
      if (kind == 6) world.each([](Life& life, Has<Sick> /*sick*/) { life.seed *= 3; });
    });
  }

  void read() {
    const auto cries = [](const World& world) {
      std::vector<Entity> all;
      for (const auto& event : world.events<Cry>()) all.push_back(event.value.entity);
      return all;
    };
    ASSERT_EQ(cries(twins_.mixed), cries(twins_.plain));
    if (const Census* census = twins_.plain.find_resource<Census>()) {
      ASSERT_EQ(twins_.mixed.resource<Census>().seeds, census->seeds);
    }
    const Entity entity = pick();
    if (below(2) == 0 || !twins_.plain.has<Life>(entity)) return;
    ASSERT_TRUE(below(2) == 0 || twins_.mixed.contains(entity));
    ASSERT_EQ(twins_.mixed.get<Life>(entity).seed, twins_.plain.get<Life>(entity).seed);
  }

  void reload() {
    if (twins_.plain.count<Name>() != 0) return;
    if (snapshot_.empty() || below(2) == 0) {
      twins_.both([](World& world) { world.sync(); });
      snapshot_ = twins_.mixed.save();
    } else {
      twins_.both([&](World& world) { world.load(snapshot_); });
    }
  }

  Context& gpu_;
  std::mt19937 random_;
  const uint restlessness_ = 5 + below(45);
  Twins twins_;
  std::vector<std::byte> snapshot_;
};

/// THRONG_TEST_SEEDS asks for a longer run, and THRONG_TEST_FIRST_SEED for another.
void play_ecologies(const throng::ContextOptions& options, unsigned first_seed, unsigned seeds) {
  Context gpu(throng::test::for_tests(options));
  const unsigned first = setting("THRONG_TEST_FIRST_SEED", 0) + first_seed;
  std::uint64_t ticks = 0;
  std::uint64_t ticks_ahead = 0;
  for (unsigned seed = first; seed < first + setting("THRONG_TEST_SEEDS", seeds); ++seed) {
    RandomEcology ecology(gpu, seed);
    for (int action = 0; action <= 150; ++action) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", action " + std::to_string(action));
      action < 150 ? ecology.act() : ecology.compare();
      if (::testing::Test::HasFailure()) return;
    }
    ticks += ecology.ticks;
    ticks_ahead += ecology.ticks_ahead;
  }
  std::printf("%llu ticks, of which the device applied %llu\n", static_cast<unsigned long long>(ticks),
              static_cast<unsigned long long>(ticks_ahead));
  EXPECT_GT(ticks_ahead, ticks / 4);
}

TEST(RandomPopulations, AreTheAllCpuWorld) { play_ecologies({}, 0, 8); }
TEST(RandomPopulations, AreSoWithNoRoomForTheWorstCase) { play_ecologies({.memory_budget = 96 << 20}, 1 << 20, 3); }

}  // namespace
}  // namespace ecology
