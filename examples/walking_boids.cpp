// Boids that walk and run: kernels steer them and fade their clips, so a frame moves no data either way.
// Usage: walking_boids [FILE.png]
#include <cstdio>
#include <vector>

#include <glm/gtc/matrix_transform.hpp>
#include <throng/anim/skinner.hpp>
#include <throng/gpu/context.hpp>

#include "figure/figure.hpp"
#include "picture.hpp"
#include "walking_boids.kernels.hpp"

namespace {

constexpr int count = 200;
constexpr int frames = 240;
constexpr float frame_seconds = 1.0f / 30;

/// Hatches the triangles that face the camera, lit from above.
void draw(Picture& picture, const throng::Model& model, const throng::Rig& rig, const throng::Vertices& vertices,
          vec3 colour) {
  const vec3 eye(0, 9, 21);
  const mat4 camera = glm::perspective(0.74f, 16.0f / 9, 1.0f, 99.0f) * glm::lookAt(eye, vec3(0, -1, 2), vec3(0, 1, 0));
  for (const throng::Part& part : rig.parts()) {
    const std::vector<uint>& corners = model.meshes[part.mesh].primitives[part.primitive].triangles;
    const auto on_page = [&](std::size_t corner) {
      const vec4 seen = camera * vec4(vertices.positions[part.first_vertex + corners[corner]], 1);
      return vec2(seen) / seen.w * 0.5f + 0.5f;
    };
    for (std::size_t first = 0; first < corners.size(); first += 3) {
      const vec2 a = on_page(first);
      const vec2 b = on_page(first + 1) - a;
      const vec2 c = on_page(first + 2) - a;
      const float area = max(b.x * c.y - b.y * c.x, 0.0f);
      const float light = 0.6f + 0.5f * dot(vertices.normals[part.first_vertex + corners[first]], vec3(0.5f, 0.8f, 0));
      for (const float out : {0.125f, 0.375f, 0.625f, 0.875f}) {
        const float share = out * area / (1 + floor(length((c - b) * out * vec2(1600, 900))));
        picture.line(a + b * out, a + c * out, colour * light * share * 3e5f);
      }
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const char* path = argc > 1 ? argv[1] : "walking_boids.png";
  throng::Context gpu;
  throng::World world(gpu);
  throng::Crowd crowd(gpu);
  throng::Scene scene(world, crowd);
  const throng::Model model = throng::apps::make_figure();
  const throng::RigId rig = crowd.add_rig(throng::Rig(model));

  world.spawn_many(count, LocalTransform{}, Velocity{}, Gait{}, Actor{.rig = rig, .playback = throng::on_gpu});
  world.sync();
  world.run(kernels::scatter, throng::on_gpu);
  const throng::Grid<LocalTransform> grid(world, &LocalTransform::translation, {.cell_size = sight});
  world.add_system("steer", kernels::steer, throng::on_gpu, grid, frame_seconds);
  world.add_system("choose gait", kernels::choose_gait, throng::on_gpu, crowd);

  throng::Statistics warm;
  for (int frame = 0; frame < frames; ++frame) {
    if (frame == 2) warm = gpu.statistics();
    gpu.begin_frame();
    crowd.advance(frame_seconds);
    world.step();
    scene.update(throng::on_gpu);
    gpu.end_frame();
  }
  const throng::Statistics cost = gpu.statistics() - warm;
  const unsigned long long bytes_moved = cost.bytes_uploaded + cost.bytes_read_back;

  // The CPU takes the playback over, to see that each boid plays what suits its speed and stands where its entity is.
  world.each([](Actor& actor) { actor.playback = throng::on_cpu; });
  world.sync();
  Picture picture(1600, 900, {0.002f, 0.003f, 0.008f});
  throng::Skinner skinner(crowd, rig);
  int runners = 0;
  int wrong = 0;
  world.each(
      [&](const throng::Character& character, const LocalTransform& at, const Velocity& velocity, const Gait& gait) {
        skinner.skin({&character, 1});
        const throng::Vertices vertices = skinner.read_now(0);
        const throng::Layer layer = crowd.layers(character)[gait.layer];
        const bool runs = layer.clip == run_clip;
        const bool suits =
            runs ? length(velocity.value) >= 2.0f : layer.clip == walk_clip && length(velocity.value) <= 2.3f;
        runners += runs;
        wrong += !suits || distance(vertices.positions.front(), at.translation) > 2;
        draw(picture, model, crowd.rig(rig), vertices, runs ? vec3(1.6f, 0.45f, 0.1f) : vec3(0.15f, 0.6f, 1.2f));
      });

  const bool drawn = picture.save(path);
  std::printf("%d of %d boids run and %d are wrong, with %llu bytes moved in steady frames; %s %s\n", runners, count,
              wrong, bytes_moved, drawn ? "wrote" : "cannot write", path);
  return drawn && wrong == 0 && bytes_moved == 0 && runners > count / 10 && runners < count - count / 10 ? 0 : 1;
} catch (const throng::Error& error) {
  std::fprintf(stderr, "walking_boids: %s\n", error.what());
  return 1;
}
