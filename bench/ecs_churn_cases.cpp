// Structural changes among rows that the GPU is ahead on.

#include <algorithm>
#include <random>
#include <vector>

#include "harness.hpp"
#include "motion.kernels.hpp"

namespace throng::bench::motion {
namespace {

/// Entities that each move by their own number at every step, so a row that went astray shows.
class Swarm {
 public:
  Swarm(const Setup& setup, std::uint32_t count) : gpu(setup.context), world(gpu), entities_(count), born_(count) {
    std::vector<Velocity> velocities(count);
    for (std::uint32_t number = 0; number < count; ++number) velocities[number] = velocity_of(number);
    world.spawn_many(entities_, Position{}, velocities);
  }

  /// Leaves the GPU ahead on both columns.
  void step() {
    world.run(kernels::integrate, on_gpu, 1.0f);
    world.run(kernels::brake, on_gpu, 1.0f);
    gpu.wait();
    ++steps_;
  }

  /// Chooses one entity at random from each of `count` equal stretches, and shuffles them.
  void choose(std::uint32_t count) {
    const auto stretch = static_cast<std::uint32_t>(entities_.size() / count);
    numbers_.clear();
    for (std::uint32_t i = 0; i < count; ++i)
      numbers_.push_back(i * stretch + static_cast<std::uint32_t>(random_() % stretch));
    std::ranges::shuffle(numbers_, random_);
    chosen.clear();
    heirs.clear();
    for (const std::uint32_t number : numbers_) {
      chosen.push_back(entities_[number]);
      heirs.push_back(velocity_of(number));
    }
  }

  /// For when `chosen` has been replaced by their heirs.
  void adopt() {
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      entities_[numbers_[i]] = chosen[i];
      born_[numbers_[i]] = steps_;
    }
  }

  void check() {
    require(world.size() == entities_.size(), "the count is wrong");
    bool right = true;
    for (std::uint32_t number = 0; number < entities_.size(); ++number) {
      const vec3 expected = velocity_of(number).value * static_cast<float>(steps_ - born_[number]);
      right = right && world.get<Position>(entities_[number]).value == expected;
    }
    require(right, "a position is wrong");
  }

  Context gpu;
  World world;
  std::vector<Entity> chosen;
  std::vector<Velocity> heirs;

 private:
  static Velocity velocity_of(std::uint32_t number) { return {vec3(number % 256, number / 256 % 256, number / 65536)}; }

  std::vector<Entity> entities_;
  std::vector<std::uint32_t> born_;
  std::vector<std::uint32_t> numbers_;
  std::uint32_t steps_ = 0;
  std::mt19937 random_{1};
};

Seconds churn(const Setup& setup, std::uint32_t count, bool one_by_one) {
  const std::uint32_t changes = count / 1000;
  Swarm swarm(setup, count);
  World& world = swarm.world;
  swarm.step();
  warm_up(swarm.gpu);
  world.set_strict(true);
  const Seconds time = median(setup.software ? 5 : 101, [&] {
    swarm.choose(changes);
    swarm.step();
    const WorldStatistics before = world.statistics();
    const Seconds sample = timed([&] {
      swarm.gpu.begin_frame();
      if (one_by_one) {
        for (const Entity entity : swarm.chosen) world.destroy(entity);
        for (std::size_t i = 0; i < changes; ++i) swarm.chosen[i] = world.spawn(Position{}, swarm.heirs[i]);
      } else {
        world.destroy(swarm.chosen);
        world.spawn_many(swarm.chosen, Position{}, swarm.heirs);
      }
      // Columns are flushed for a kernel, so one over all the rows is timed too.
      world.run(kernels::integrate, on_gpu, 0.0f);
      swarm.gpu.end_frame();
      swarm.gpu.wait();
    });
    const WorldStatistics expected{.bytes_uploaded = changes * (sizeof(Position) + sizeof(Velocity))};
    require(world.statistics() - before == expected, "more or less than the new rows crossed the bus");
    swarm.adopt();
    return sample;
  });
  world.set_strict(false);
  swarm.check();
  return time;
}

}  // namespace
}  // namespace throng::bench::motion

namespace throng::bench {

void add_ecs_churn_cases(const Setup& setup) {
  if (!setup.has_device) return;
  const std::uint32_t count = setup.software ? 1'000'000 : 10'000'000;
  const std::string size = setup.software ? "1M" : "10M";
  add_case("ecs/gpu_churn_" + size, [=] { return motion::churn(setup, count, false); });
  add_case("ecs/gpu_churn_singly_" + size, [=] { return motion::churn(setup, count, true); });
}

}  // namespace throng::bench
