#pragma once

#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/gtx/io.hpp>
#include <gtest/gtest.h>

#include "throng/model/model.hpp"

namespace play {

using namespace throng;

inline ::testing::AssertionResult near(glm::vec3 actual, glm::vec3 expected) {
  if (glm::distance(actual, expected) < 1e-4f) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << actual << " is not " << expected;
}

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
  model.skins = {
      {.joints = {base, hand}, .inverse_bind_matrices = {glm::mat4(1), to_matrix({.translation = {-1, 0, 0}})}}};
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

}  // namespace play
