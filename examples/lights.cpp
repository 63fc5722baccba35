// A table of lights that the CPU edits and the GPU ages, with only the changes crossing the bus.

#include <cinttypes>
#include <cstdio>
#include <exception>

#include <glm/vec3.hpp>

#include "throng/db/database.hpp"

struct Light {
  glm::vec3 position;
  float radius;
  glm::vec3 colour;
  float age;
};
THRONG_FIELDS(Light, position, radius, colour, age);

int main() try {
  throng::Context gpu;
  throng::Database db{gpu};
  auto& lights = db.table<Light>("lights");
  auto ageing = db.compute(lights, "row.age += dt;", throng::param<float>("dt"));

  const throng::Row lamp = lights.add({.radius = 4});
  for (int i = 1; i < 100'000; ++i) lights.add({.position = {i, 0, 0}, .radius = 1, .colour = {1, 1, 1}});

  float age = 0;
  throng::Reader reader{gpu};  // After its target: it cancels its requests when it dies.
  for (int frame = 0; frame < 64; ++frame) {
    gpu.begin_frame();                                // Earlier requests land here.
    lights.patch(lamp, &Light::radius, 4.0f + age);   // Four bytes go up; the GPU's age is untouched.
    ageing.run(0.25f);                                // Sees the patch.
    reader.request(lights, lamp, &Light::age, &age);  // Never blocks.
    gpu.end_frame();
  }

  const std::uint64_t uploaded = gpu.frame_statistics().bytes_uploaded;
  const float exact_age = lights.read_now(lamp).age;  // Blocks: for tools and tests.
  std::printf("%s: the last frame uploaded %" PRIu64 " bytes of a table of %" PRIu64 "\n", gpu.device().name.c_str(),
              uploaded, lights.memory().gpu_bytes);
  std::printf("the lamp is %g s old; the newest answer said %g s\n", exact_age, age);
  return uploaded == 4 && exact_age == 16 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
