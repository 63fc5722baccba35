// Neighbour queries: boids keep apart, together and in line, and flocks form. Usage: boids [--cpu] [FILE.png]
#include <cstdio>
#include <optional>
#include <string_view>

#include <throng/gpu/context.hpp>

#include "boids.kernels.hpp"
#include "picture.hpp"

namespace {

constexpr int count = 6000;
constexpr int steps = 150;
const vec2 arena{80, 45};

/// How well boids line up with their neighbours: near 0 for a random crowd, and 1 for perfect flocks.
float order_of(throng::World& world, const throng::Grid<Position>& grid) {
  const auto near = grid.neighbours<Heading>();
  float agreement = 0;
  float pairs = 0;
  world.each([&](Entity self, const Position& p, const Heading& heading) {
    for (const auto other : near.within(p.value, sight)) {
      if (other.entity == self) continue;
      agreement += dot(heading.value, other.get<Heading>().value);
      ++pairs;
    }
  });
  return agreement / pairs;
}

/// A streak for each boid, coloured by its heading.
bool draw(throng::World& world, const char* path) {
  Picture picture(1600, 900, {0.001f, 0.002f, 0.006f});
  const auto on_page = [](vec2 point) { return point / (arena * 2.4f) + 0.5f; };
  world.each([&](const Position& p, const Heading& heading) {
    const vec3 hue = 0.55f + 0.45f * cos(atan2(heading.value.y, heading.value.x) + vec3(0, 2.1f, 4.2f));
    picture.line(on_page(p.value), on_page(p.value - heading.value * 1.2f), hue * hue * 0.5f);
    picture.dot(on_page(p.value), hue * 3.0f);
  });
  return picture.save(path);
}

}  // namespace

int main(int argc, char** argv) try {
  const bool cpu = argc > 1 && argv[1] == std::string_view("--cpu");
  const char* path = argc > 1 + int{cpu} ? argv[1 + int{cpu}] : "boids.png";
  const throng::Side side = cpu ? throng::on_cpu : throng::on_gpu;
  std::optional<throng::Context> gpu;
  throng::World world = cpu ? throng::World() : throng::World(gpu.emplace());

  world.spawn_many(count, Position{}, Heading{});
  world.run(kernels::scatter, side, arena);
  const throng::Grid<Position> grid(world, {.cell_size = sight});
  const float at_first = order_of(world, grid);

  world.add_system("fly", kernels::fly, side, grid, arena);
  for (int step = 0; step < steps; ++step) {
    if (gpu) gpu->begin_frame();
    world.step();
    if (gpu) gpu->end_frame();
  }

  const float at_last = order_of(world, grid);
  const bool drawn = draw(world, path);
  std::printf("the order of %d boids went from %.2f to %.2f; %s %s\n", count, at_first, at_last,
              drawn ? "wrote" : "cannot write", path);
  return drawn && abs(at_first) < 0.1f && at_last > 0.8f ? 0 : 1;
} catch (const throng::Error& error) {
  std::fprintf(stderr, "boids: %s\n", error.what());
  return 1;
}
