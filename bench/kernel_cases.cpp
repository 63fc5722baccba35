// Kernels: the targets for GPU systems, and what each kind of access costs.

#include <algorithm>
#include <random>
#include <vector>

#include "throng/gpu/timer.hpp"

#include "harness.hpp"
#include "motion.kernels.hpp"

namespace throng::bench::motion {
namespace {

constexpr std::uint32_t followers = 1'000'000;
constexpr Velocity pace{{1, 2, 4}};

/// Whole numbers of steps, so that every sum is exact.
void require_steps(World& world, int steps) {
  bool right = true;
  world.each(
      [&](const Position& position) { right = right && position.value == pace.value * static_cast<float>(steps); });
  require(right, "a position is wrong");
}

/// The device's time for what `record` issues.
Seconds device_time(Context& gpu, World& world, int samples, FunctionRef<void()> record) {
  Timer timer(gpu);
  record();
  warm_up(gpu);
  return median(samples, [&] {
    world.step();
    timer.start();
    record();
    timer.stop();
    gpu.wait();
    return timer.elapsed().value();
  });
}

Seconds integrate_on_gpu(const Setup& setup, std::uint32_t count) {
  Context gpu(setup.context);
  World world(gpu);
  world.spawn_many(count, Position{}, pace);
  int steps = 0;
  const Seconds time = device_time(gpu, world, setup.software ? 5 : 100, [&] {
    world.run(kernels::integrate, on_gpu, 1.0f);
    ++steps;
  });
  require_steps(world, steps);
  return time;
}

Seconds integrate_on_one_thread() {
  World world({.executor = make_executor(0)});
  world.spawn_many(followers, Position{}, pace);
  int steps = 0;
  const Seconds time = median(101, [&] {
    ++steps;
    return timed([&] { world.run(kernels::integrate, on_cpu, 1.0f); });
  });
  require_steps(world, steps);
  return time;
}

Seconds hundred_systems(const Setup& setup) {
  Context gpu(setup.context);
  World world(gpu);
  world.spawn_many(1000, Position{}, pace);
  // Two kernels in turn, so that each system binds another pipeline.
  for (int i = 0; i < 50; ++i) {
    world.add_system(std::to_string(i) + " integrate", kernels::integrate, on_gpu, 1.0f);
    world.add_system(std::to_string(i) + " stride", kernels::stride, on_gpu);
  }
  warm_up(gpu);
  int steps = 0;
  const Seconds time = median(setup.software ? 20 : 1000, [&] {
    steps += 100;
    return timed([&] {
      gpu.begin_frame();
      world.step();
      gpu.end_frame();
      gpu.wait();
    });
  });
  require_steps(world, steps);
  return time;
}

/// A million entities, each of which is the leader of one other, chosen at random.
struct Followers {
  explicit Followers(const Setup& setup) : gpu(setup.context), world(gpu), entities(followers) {
    world.spawn_many(entities, Position{}, Velocity{}, Leader{});
    leaders = entities;
    std::ranges::shuffle(leaders, std::mt19937(1));
    for (std::uint32_t i = 0; i < followers; ++i) world.set(entities[i], Position{{i, 1, 0}}, Leader{leaders[i]});
  }

  Context gpu;
  World world;
  std::vector<Entity> entities;
  std::vector<Entity> leaders;
};

template <class Kernel>
void add_access_case(const Setup& setup, const std::string& name, const Kernel& kernel, bool (*is_right)(Followers&)) {
  add_case("kernel/" + name + "_1M", [=, &kernel] {
    Followers crowd(setup);
    const Seconds time = device_time(crowd.gpu, crowd.world, 100, [&] { crowd.world.run(kernel, on_gpu); });
    require(is_right(crowd), "the result is wrong");
    return time;
  });
}

void add_access_cases(const Setup& setup) {
  add_case("kernel/rows_1M", [=] { return integrate_on_gpu(setup, followers); });
  add_access_case(setup, "lookup", kernels::follow, [](Followers& crowd) {
    return crowd.world.get<Velocity>(crowd.entities[7]).value == vec3(crowd.leaders[7].index, 1, 0);
  });
  add_access_case(setup, "before", kernels::swap_places, [](Followers& crowd) {
    std::vector<bool> taken(followers);
    crowd.world.each([&](const Position& position) { taken[static_cast<std::size_t>(position.value.x)] = true; });
    return std::ranges::count(taken, true) == followers && crowd.world.get<Position>(crowd.entities[7]).value.x != 7;
  });
  add_access_case(setup, "sum", kernels::find_centre, [](Followers& crowd) {
    const auto& centre = crowd.world.resource<Centre>();
    return centre.count == followers && centre.sum.y == followers;
  });
  add_access_case(setup, "random", kernels::scatter,
                  [](Followers& crowd) { return crowd.world.get<Velocity>(crowd.entities[7]).value != vec3(0); });
  add_access_case(setup, "events", kernels::sight, [](Followers& crowd) {
    return std::ranges::count(crowd.world.events<Sighting>(), crowd.world.tick(), &Event<Sighting>::tick) ==
           followers / 100;
  });
}

}  // namespace
}  // namespace throng::bench::motion

namespace throng::bench {

void add_kernel_cases(const Setup& setup) {
  add_case("kernel/cpu_rows_1M", motion::integrate_on_one_thread);
  if (!setup.has_device) return;
  if (setup.software) {
    add_case("ecs/gpu_integrate_1M", [=] { return motion::integrate_on_gpu(setup, 1 << 20); });
    add_case("ecs/gpu_systems_100_software", [=] { return motion::hundred_systems(setup); });
    return;
  }
  add_case("ecs/gpu_integrate_32M", [=] { return motion::integrate_on_gpu(setup, 1 << 25); });
  add_case("ecs/gpu_systems_100", [=] { return motion::hundred_systems(setup); });
  motion::add_access_cases(setup);
}

}  // namespace throng::bench
