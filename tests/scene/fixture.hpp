#pragma once

#include <vector>

#include <gmock/gmock.h>

#include "throng/anim/skinner.hpp"

#include "direction.kernels.hpp"
#include "scene/arm.hpp"
#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace play {

using namespace throng;
using throng::test::fails;
using throng::test::shared_context;

inline quat turn_about_z(float degrees) { return glm::angleAxis(glm::radians(degrees), vec3(0, 0, 1)); }
inline LocalTransform at(float x, float y, float z) { return {.translation = {x, y, z}}; }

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
