#include "scene.hpp"

#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/trigonometric.hpp>

#include "confetti.kernels.hpp"
#include "confetti_query.hpp"

namespace {

/// A rectangle that turns about its pivot, from one angle to another in a second.
struct Limb {
  glm::vec2 pivot;
  glm::vec2 low;
  glm::vec2 high;
  float from_degrees = 0;
  float to_degrees = 0;
};

const Limb limbs[] = {
    {{-0.2f, 1.2f}, {-0.14f, -1.2f}, {0.14f, 0.1f}, -30, 5}, {{0.2f, 1.2f}, {-0.14f, -1.2f}, {0.14f, 0.1f}, 30, -5},
    {{-0.35f, 2.1f}, {-0.1f, -0.95f}, {0.1f, 0}, -20, -150}, {{0.35f, 2.1f}, {-0.1f, -0.95f}, {0.1f, 0}, 20, 150},
    {{0, 1.2f}, {-0.38f, 0}, {0.38f, 1.05f}, 0, 0},          {{0, 2.3f}, {-0.26f, 0}, {0.26f, 0.55f}, -12, 12}};

throng::Model make_doll() {
  throng::Model model{.name = "doll", .skins = {{}}, .clips = {{.name = "dance"}}};
  throng::Primitive paper{.influences = 1};
  for (const Limb& limb : limbs) {
    const auto joint = static_cast<std::uint32_t>(model.nodes.size());
    model.nodes.push_back({.rest = {.translation = {limb.pivot, 0}}});
    model.skins[0].joints.push_back(joint);
    model.skins[0].inverse_bind_matrices.emplace_back(1.0f);
    for (const float y : {limb.low.y, limb.high.y}) {
      for (const float x : {limb.low.x, limb.high.x}) paper.positions.emplace_back(x, y, 0);
    }
    paper.joints.insert(paper.joints.end(), 4, joint);
    paper.weights.insert(paper.weights.end(), 4, 1.0f);
    for (const std::uint32_t corner : {0u, 1u, 2u, 2u, 1u, 3u}) paper.triangles.push_back(4 * joint + corner);

    throng::Curve turn{.times = {0, 1}};
    for (const float degrees : {limb.from_degrees, limb.to_degrees}) {
      const float half = glm::radians(degrees) / 2;
      turn.values.insert(turn.values.end(), {0, 0, std::sin(half), std::cos(half)});
    }
    model.clips[0].channels.push_back({joint, throng::Property::rotation, turn});
  }
  model.meshes.push_back({.primitives = {paper}});
  model.nodes.push_back({.mesh = 0, .skin = 0});
  return model;
}

throng::CullerOptions one_draw_of(const throng::Model& model) {
  return {.draws = {{.index_count = static_cast<std::uint32_t>(model.meshes[0].primitives[0].triangles.size())}}};
}

}  // namespace

Scene::Scene(throng::Context& gpu)
    : doll(make_doll()),
      crowd(gpu),
      rig(crowd.add_rig(throng::Rig(doll), {.history = true})),
      culler(crowd, rig, one_draw_of(doll)),
      world(gpu),
      confetti(world, confetti_query()) {
  // The rows are wider than the picture, which leaves the culler something to do.
  for (int row = 0; row < 5; ++row) {
    for (int place = -4; place < 15; ++place) {
      const glm::vec3 position(3.0f * static_cast<float>(place), 0.4f + 3.5f * static_cast<float>(row), 0);
      const throng::Layer dance{.clip = 0, .time = 0.17 * place + 0.4 * row, .wrap = throng::Wrap::ping_pong};
      dancers_.push_back(
          {crowd.spawn(rig, glm::translate(glm::mat4(1), position), {dance}), static_cast<float>(row - 2)});
    }
  }

  const glm::vec3 tints[] = {{1.0f, 0.8f, 0.0f}, {0.2f, 1.0f, 0.6f}, {1.0f, 0.4f, 0.8f}};
  for (int i = 0; i < 400; ++i) {
    const Flake flake{.position = glm::vec2(i * 197 % 401, i * i * 31 % 397) * glm::vec2(0.08f, 0.05f),
                      .velocity = glm::vec2(i % 7 - 3, -(i % 5)) * 0.5f};
    i % 4 < 3 ? world.spawn(flake, Tint{tints[i % 4]}) : world.spawn(flake);
  }
  world.add_system("fall", kernels::fall, throng::on_gpu, dt);
}

void Scene::step() {
  for (const Dancer& dancer : dancers_) {
    crowd.set_placement(dancer.character, glm::translate(crowd.placement(dancer.character), {dancer.speed * dt, 0, 0}));
  }
  crowd.advance(dt);
  crowd.pose();
  culler.cull({.view_projection = glm::orthoRH_ZO(0.0f, 32.0f, 18.0f, 0.0f, -1.0f, 1.0f)});
  world.step();
}
