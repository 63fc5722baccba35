// Fireworks: kernels spawn and destroy entities, and none is lost on the way. Usage: particles [--cpu] [FILE.png]
#include <cstdio>
#include <optional>
#include <string_view>

#include <throng/gpu/context.hpp>

#include "particles.kernels.hpp"
#include "picture.hpp"

namespace {

/// A long exposure: each spark's path is traced back from where it is now.
bool draw(throng::World& world, const char* path) {
  Picture picture(1600, 900, {0.001f, 0.002f, 0.006f});
  const vec2 sky{1.6f, 0.9f};
  world.each([&](const Motion& motion, const Spark& spark) {
    vec3 light = spark.colour * max(1 - float(spark.age) / float(spark.life), 0.0f) * 0.7f;
    picture.dot(motion.position / sky, (light + 0.1f * length(light)) * 8.0f);
    Motion at = motion;
    for (int back = 0; back < spark.age; ++back, light *= 0.8f) {
      at.velocity = (at.velocity + vec2(0, gravity * dt)) / drag;
      picture.line(at.position / sky, (at.position - at.velocity * dt) / sky, light);
      at.position -= at.velocity * dt;
    }
  });
  return picture.save(path);
}

}  // namespace

int main(int argc, char** argv) try {
  const bool cpu = argc > 1 && argv[1] == std::string_view("--cpu");
  const char* path = argc > 1 + int{cpu} ? argv[1 + int{cpu}] : "particles.png";
  const throng::Side side = cpu ? throng::on_cpu : throng::on_gpu;
  std::optional<throng::Context> gpu;
  throng::World world = cpu ? throng::World() : throng::World(gpu.emplace());
  world.add_system("fly", kernels::fly, side);
  world.add_system("burst", kernels::burst, side);
  world.add_system("burn", kernels::burn, side);

  uint rockets = 0, burnt_out = 0;
  bool drawn = false;
  for (int tick = 0; tick < 250; ++tick) {
    if (gpu) gpu->begin_frame();
    if (tick < 120 && tick % 7 == 0) {
      const vec2 aim = fract(float(++rockets) * vec2(0.618f, 0.414f));
      world.spawn(Rocket{30}, Motion{{0.25f + 1.1f * aim.x, 0}, {0, 0.7f + 0.58f * aim.y}});
    }
    world.step();
    for (const auto& tally : world.events<Tally>()) burnt_out += tally.value.burnt_out;
    if (tick == 140) drawn = draw(world, path);
    if (gpu) gpu->end_frame();
  }

  std::printf("%u rockets made %u sparks, %u burnt out and %u entities are left; %s %s\n", rockets,
              rockets * sparks_a_rocket, burnt_out, world.size(), drawn ? "wrote" : "cannot write", path);
  return drawn && burnt_out == rockets * sparks_a_rocket && world.size() == 0 ? 0 : 1;
} catch (const throng::Error& error) {
  std::fprintf(stderr, "particles: %s\n", error.what());
  return 1;
}
