#pragma once

#include "throng/model/build.hpp"
#include "throng/model/model.hpp"

namespace throng::test {

inline constexpr std::uint32_t root = 0, arm = 1, body = 2;
inline constexpr std::uint32_t lift = 0, walk = 1;

/// A triangle whose last two corners follow the arm. In the two seconds of "lift" the arm rises from y = 1 to 3, and
/// the first corner is morphed from z = 0 to 1. In those of "walk" the robot goes from x = 0 to 4.
inline Model robot() {
  const glm::vec3 zero(0);
  const MorphTarget bulge{.positions = {{0, 0, 1}, zero, zero}, .normals = {3, zero}, .tangents = {3, zero}};
  const Primitive triangle{.positions = {zero, {1, 1, 0}, {0, 2, 0}},
                           .normals = {3, glm::vec3(0, 0, 1)},
                           .tangents = {3, glm::vec4(1, 0, 0, -1)},
                           .texture_coordinates = {3, glm::vec2(0)},
                           .colours = {3, glm::vec4(1)},
                           .influences = 1,
                           .joints = {0, 1, 1},
                           .weights = {1, 1, 1},
                           .morph_targets = {bulge},
                           .triangles = {0, 1, 2},
                           .material = 0};
  const Curve rise{.interpolation = Interpolation::linear, .times = {0, 2}, .values = {0, 1, 0, 0, 3, 0}};
  const Clip lifting{.name = "lift",
                     .channels = {Channel{.node = arm, .property = Property::translation, .curve = rise},
                                  {body, Property::morph_weights, {.times = {0, 2}, .values = {0, 1}}}},
                     .events = {ClipEvent{.name = "click", .time = 0.25f}}};
  const Clip walking{.name = "walk",
                     .channels = {{root, Property::translation, {.times = {0, 2}, .values = {0, 0, 0, 4, 0, 0}}}}};

  Model model;
  model.name = "robot";
  model.nodes = {Node{.name = "root"},
                 {.name = "arm", .parent = root, .rest = {.translation = {0, 1, 0}}},
                 {.name = "body", .mesh = 0, .skin = 0, .morph_weights = {0}, .in_scene = true}};
  model.skins = {Skin{.name = "bones",
                      .joints = {root, arm},
                      .inverse_bind_matrices = {glm::mat4(1), to_matrix({.translation = {0, -1, 0}})}}};
  model.meshes = {Mesh{.name = "plate", .primitives = {triangle}}};
  model.materials = {
      Material{.name = "tin", .base_colour = glm::vec4(1), .base_colour_image = 0, .alpha_cutoff = 0.5f}};
  model.images = {Image{.width = 1, .height = 1, .pixels = {9, 9, 9, 255}}};
  model.clips = {lifting, walking};
  model.masks = {NodeMask{.name = "half", .weights = {0.5f, 0.5f, 0.5f}}};
  model.root_motion = RootMotion{.node = root, .axes = {true, false, true}, .rotation = false};
  return model;
}

}  // namespace throng::test
