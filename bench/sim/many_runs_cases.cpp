#include <cmath>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "throng/ecs/ensemble.hpp"

#include "circles_kernels.kernels.hpp"
#include "harness.hpp"
#include "many_runs_kernels.kernels.hpp"

namespace throng::bench::relay {
namespace {

constexpr std::uint32_t relay_entities = 1000;
constexpr std::uint32_t relay_stages = 5;

void require_relayed(World& world) {
  const std::vector<Entity> entities = world.select<Signal>();
  for (std::uint32_t i = 0; i < relay_entities; i += 111) {
    std::uint32_t signal = i;
    std::uint32_t echo = 0;
    for (std::uint32_t tick = 0; tick < world.tick(); ++tick) {
      for (std::uint32_t stage = 0; stage < relay_stages; ++stage) {
        signal = signal * 3 + echo + stage;
        echo = (echo >> 1) ^ (signal + tick);
      }
    }
    require(world.get<Signal>(entities[i]).value == signal && world.get<Echo>(entities[i]).value == echo,
            "a tick went wrong");
  }
}

Seconds many_ticks(const Setup& setup, int ticks) {
  Context gpu(setup.context);
  World world(gpu);
  for (std::uint32_t i = 0; i < relay_entities; ++i) world.spawn(Signal{i}, Echo{});
  for (std::uint32_t stage = 0; stage < relay_stages; ++stage) {
    world.add_system("send " + std::to_string(stage), kernels::send, on_gpu, stage);
    world.add_system("answer " + std::to_string(stage), kernels::answer, on_gpu);
  }
  world.step();
  warm_up(gpu);
  const int samples = setup.software ? 3 : 21;
  const Seconds time = median(samples, [&] {
    return timed([&] {
      world.step(ticks);
      gpu.wait();
    });
  });
  require(world.tick() > static_cast<std::uint64_t>(samples) * static_cast<std::uint64_t>(ticks), "ticks are missing");
  require_relayed(world);
  return time;
}

}  // namespace
}  // namespace throng::bench::relay

namespace throng::bench::circles {
namespace {

constexpr std::uint32_t circles_a_run = 2000;

/// One circle to a unit of volume, in a cube about the origin.
void set_up_run(World& world, const RunPlan& plan) {
  const float side = std::cbrt(static_cast<float>(circles_a_run));
  std::mt19937 random(static_cast<std::uint32_t>(plan.seed));
  const auto coordinate = [&] { return -side / 2 + static_cast<float>(random() >> 8) * 0x1p-24f * side; };
  std::vector<Position> start(circles_a_run);
  for (Position& p : start) p.value = {coordinate(), coordinate(), coordinate()};
  world.spawn_many(circles_a_run, start, Contacts{});
  world.add_system("settle", kernels::settle, on_gpu, Grid<Position>(world, {.cell_size = reach}));
}

std::string in_milliseconds(Seconds time) { return std::to_string(time.count() * 1e3).substr(0, 5) + " ms"; }

Seconds many_runs(const Setup& setup, std::uint32_t count, int ticks) {
  Context gpu(setup.context);
  std::optional<Ensemble> runs;
  double mean = 0;
  std::string parts;
  const auto whole = [&] {
    const Seconds ending = timed([&] { runs.reset(); });
    const Seconds making = timed([&] { runs.emplace(gpu, EnsembleOptions{.count = count, .seed = 1000}, set_up_run); });
    const Seconds stepping = timed([&] {
      runs->step(ticks);
      gpu.wait();
    });
    const Seconds reading = timed([&] {
      for (World& world : *runs) world.prefetch<Contacts>();
      std::uint64_t sum = 0;
      for (World& world : *runs) world.each([&](const Contacts& contacts) { sum += contacts.count; });
      mean = static_cast<double>(sum) / count / circles_a_run;
    });
    parts = "set-up " + in_milliseconds(making) + ", ticks " + in_milliseconds(stepping) + ", readback " +
            in_milliseconds(reading) + ", teardown " + in_milliseconds(ending);
    return making + stepping + reading + ending;
  };
  whole();
  warm_up(gpu);
  const Seconds time = median(setup.software ? 1 : 11, whole);

  for (const std::uint32_t run : {0u, count / 2, count - 1}) {
    World alone(gpu, {.seed = runs->plan(run).seed});
    set_up_run(alone, runs->plan(run));
    for (int tick = 0; tick < ticks; ++tick) alone.step();
    require(alone.hash() == (*runs)[run].hash(), "a run differs from the same run alone");
  }
  require(mean > 20, "the circles have too few neighbours");
  remark(std::to_string(mean) + " neighbours each; " + parts);
  return time;
}

}  // namespace
}  // namespace throng::bench::circles

namespace throng::bench {

void add_many_runs_cases(const Setup& setup) {
  if (!setup.has_device) return;
  add_case(setup.software ? "sim/ticks_100" : "sim/ticks_1000",
           [setup] { return relay::many_ticks(setup, setup.software ? 100 : 1000); });
  add_case(setup.software ? "sim/ensemble_8" : "sim/ensemble_200",
           [setup] { return circles::many_runs(setup, setup.software ? 8 : 200, setup.software ? 10 : 100); });
}

}  // namespace throng::bench
