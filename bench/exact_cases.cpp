// What WorldOptions::exact_floats costs: each case has a twin in a default world, whose name ends in "_default".

#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "throng/gpu/timer.hpp"

#include "exact_kernels.kernels.hpp"
#include "harness.hpp"

namespace throng::bench::exact {
namespace {

constexpr std::uint32_t rows = 1'000'000;
constexpr Velocity pace{{1, 2, 4}};

/// On one thread of the CPU, or the device's time.
template <class Kernel, class Function>
Seconds time_kernel(const Setup& setup, const Kernel& kernel, Function function, Side side, bool exact_floats) {
  std::optional<Context> gpu;
  if (side == on_gpu) gpu.emplace(setup.context);
  const WorldOptions options{.executor = make_executor(0), .exact_floats = exact_floats};
  World world = gpu ? World(*gpu, options) : World(options);
  std::vector<Position> starts(rows);
  for (std::uint32_t i = 0; i < rows; ++i) starts[i].value = vec3(i % 100, i / 100 % 100, i / 10'000) - 49.5f;
  std::vector<Entity> entities(rows);
  world.spawn_many(entities, starts, pace);

  world.run(kernel, side);
  for (std::uint32_t i = 0; i < rows; i += 997) {
    function(starts[i], pace);
    require(distance(world.get<Position>(entities[i]).value, starts[i].value) < 1e-3f, "a position is wrong");
  }
  if (!gpu) return median(11, [&] { return timed([&] { world.run(kernel, side); }); });
  Timer timer(*gpu);
  warm_up(*gpu);
  return median(setup.software ? 5 : 100, [&] {
    timer.start();
    world.run(kernel, side);
    timer.stop();
    gpu->wait();
    return timer.elapsed().value();
  });
}

template <class Kernel, class Function>
void add_twins(const Setup& setup, const std::string& name, const Kernel& kernel, Function function) {
  for (const Side side : {on_cpu, on_gpu}) {
    if (side == on_gpu && !setup.has_device) continue;
    const std::string where = side == on_cpu ? "cpu" : setup.software ? "software" : "gpu";
    for (const bool exact_floats : {false, true}) {
      add_case(fmt::format("kernel/exact_{}_{}_1M{}", name, where, exact_floats ? "" : "_default"),
               [=, &kernel] { return time_kernel(setup, kernel, function, side, exact_floats); });
    }
  }
}

}  // namespace
}  // namespace throng::bench::exact

namespace throng::bench {

void add_exact_cases(const Setup& setup) {
  exact::add_twins(setup, "light", exact::kernels::light, exact::light);
  exact::add_twins(setup, "heavy", exact::kernels::heavy, exact::heavy);
}

}  // namespace throng::bench
