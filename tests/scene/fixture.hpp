#pragma once

#include <numbers>
#include <vector>

#include <glm/gtx/io.hpp>
#include <gmock/gmock.h>

#include "throng/anim/skinner.hpp"
#include "throng/model/model.hpp"

#include "direction.kernels.hpp"
#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace play {

using namespace throng;
using throng::test::fails;

/// Lives as long as the program, since a driver may refuse to load again and again.
inline Context& shared_context() {
  static Context gpu{test::for_tests()};
  return gpu;
}

inline ::testing::AssertionResult near(vec3 actual, vec3 expected) {
  if (glm::distance(actual, expected) < 1e-4f) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << actual << " is not " << expected;
}

inline quat turn_about_z(float degrees) { return glm::angleAxis(glm::radians(degrees), vec3(0, 0, 1)); }
inline LocalTransform at(float x, float y, float z) { return {.translation = {x, y, z}}; }

/// What the arm's clips do to its base, at `t` seconds.
enum ArmClip : std::uint32_t {
  rise,   ///< To (0, t, 0), for 10 s.
  drift,  ///< To (0, 0, t), for 10 s.
  turn,   ///< 90 t degrees about z, for 1 s.
  grow,   ///< To a scale of 1 + t, for 2 s.
  home,   ///< To the origin, which is also its rest.
  nudge,  ///< Adds (t, 0, 0), for 10 s.
  swell,  ///< Nothing; the morph weight is t, for 1 s.
};
enum ArmNode : std::uint32_t { base, hand, body };

/// A base, a hand 1 along its x, and a skinned mesh. Its first vertex is at the base, and morphs along z; its second is
/// 1 past the hand. The one mask gives the base a quarter.
inline Model arm_model() {
  Model model{.name = "arm"};
  model.nodes = {{.name = "base"},
                 {.name = "hand", .parent = base, .rest = {.translation = {1, 0, 0}}},
                 {.name = "body", .mesh = 0, .skin = 0, .morph_weights = {0}}};
  model.skins = {{.joints = {base, hand}, .inverse_bind_matrices = {mat4(1), to_matrix({.translation = {-1, 0, 0}})}}};
  const Primitive points{.positions = {{0, 0, 0}, {2, 0, 0}},
                         .influences = 1,
                         .joints = {0, 1},
                         .weights = {1, 1},
                         .morph_targets = {{.positions = {{0, 0, 1}, {0, 0, 0}}}}};
  model.meshes = {{.primitives = {points}}};
  model.masks = {{"quarter", {0.25f, 1, 1}}};
  const auto add = [&](std::uint32_t node, Property property, float seconds, std::vector<float> values) {
    model.clips.push_back({.channels = {{node, property, {.times = {0, seconds}, .values = std::move(values)}}}});
  };
  const float root_half = std::numbers::sqrt2_v<float> / 2;
  add(base, Property::translation, 10, {0, 0, 0, 0, 10, 0});
  add(base, Property::translation, 10, {0, 0, 0, 0, 0, 10});
  add(base, Property::rotation, 1, {0, 0, 0, 1, 0, 0, root_half, root_half});
  add(base, Property::scale, 2, {1, 1, 1, 3, 3, 3});
  add(base, Property::translation, 1, {0, 0, 0, 0, 0, 0});
  add(base, Property::translation, 10, {0, 0, 0, 10, 0, 0});
  add(body, Property::morph_weights, 1, {0, 1});
  model.clips[nudge].additive = true;
  model.clips[drift].events = {{"footfall", 0.5f}};
  return model;
}

inline Cue held(std::uint32_t clip, float time, float weight = 1) {
  return {.clip = clip, .time = time, .weight = weight, .playing = false, .wrap = Wrap::clamp};
}

/// A frame is always open, so that what is read has that frame's history.
class Stage : public ::testing::Test {
 protected:
  void SetUp() override { gpu.begin_frame(); }
  void TearDown() override { gpu.end_frame(); }

  void frame(double seconds = 0, Side side = on_gpu) {
    gpu.end_frame();
    gpu.begin_frame();
    crowd.advance(seconds);
    world.step();
    scene->update(side);
  }

  [[nodiscard]] vec3 position(Entity entity) const { return world.get<WorldTransform>(entity).matrix[3]; }
  [[nodiscard]] vec3 previous_position(Entity entity) const {
    return world.get<PreviousWorldTransform>(entity).matrix[3];
  }
  [[nodiscard]] Character character(Entity entity) const { return world.get<Character>(entity); }

  /// As they would be drawn.
  Vertices vertices(Entity entity) {
    Skinner skinner(crowd, character(entity).rig, {.previous_positions = true});
    skinner.skin(std::array{character(entity)});
    return skinner.read_now(0);
  }
  vec3 fingertip(Entity entity) { return vertices(entity).positions[1]; }

  Context& gpu = shared_context();
  World world{gpu};
  Crowd crowd{gpu};
  std::optional<Scene> scene{std::in_place, world, crowd};
  const Model model = arm_model();
  const RigId arm = crowd.add_rig(Rig(model), {.history = true});
};

class EitherSide : public Stage, public ::testing::WithParamInterface<Side> {
 protected:
  const Side side = GetParam();
};

inline std::string side_name(const ::testing::TestParamInfo<Side>& info) {
  return info.param == on_cpu ? "Cpu" : "Gpu";
}

}  // namespace play
