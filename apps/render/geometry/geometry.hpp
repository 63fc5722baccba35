#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "throng/anim/rig.hpp"
#include "throng/model/model.hpp"

namespace throng::apps {

/// Linear colours, one of which multiplies a material's on each character. The character in row 0 takes the first.
using Palette = std::vector<glm::vec3>;

/// One entry of the vertex buffer. It has no position or normal, which the vertex shader gets from the crowd.
struct DrawVertex {
  glm::uvec2 source{0};  ///< The part, and the vertex in it.
  glm::uvec2 tints{0};   ///< The first and the count, in `Geometry::tints`.
  glm::vec2 texture_coordinates{0.0f};
  glm::vec4 colour{1.0f};
};

/// The triangles of one draw call: those of one level of detail that share a texture and an alpha cutoff.
struct Batch {
  std::optional<std::uint32_t> image;
  float alpha_cutoff = 0;
  std::uint32_t level = 0;
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  bool bones = false;  ///< Its vertices are those of bone.vert.
};

/// A level of detail.
struct Level {
  float error = 0;  ///< It may be drawn when this length, in the model's units, is too small to see.
  std::uint32_t triangles = 0;
};

/// A model's shown triangles, at every level of detail from the model itself to a few dozen triangles.
struct Geometry {
  static constexpr std::uint32_t max_levels = 12;

  std::vector<DrawVertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<glm::vec3> tints;
  std::vector<Batch> batches;  ///< By level, and then any of bones.
  std::vector<Level> levels;
  Sphere rest_bounds;
};

/// Whether a part is in the scene and has triangles.
[[nodiscard]] bool is_shown(const Model& model, const Part& part);

/// `rig` was made from `model`. `palettes` go by material, and the last serves those past the end and primitives that
/// have none. Throws if there is nothing to draw, or too much.
[[nodiscard]] Geometry build_geometry(const Model& model, const Rig& rig, std::span<const Palette> palettes);

}  // namespace throng::apps
