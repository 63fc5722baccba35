#pragma once

#include <glm/gtc/quaternion.hpp>

#include "figure/anatomy.hpp"

namespace throng::apps::figure {

/// One cross-section of a `Loft`: a level ellipse around the y axis.
struct Ring {
  float y = 0;
  float half_width = 0;
  float half_depth = 0;
  float forward = 0;
};

/// Describes one part of the figure's body as a smooth surface through rings, on its left or in its middle.
struct Loft {
  std::vector<Ring> rings;  ///< From the top down. One of no size closes an end.
  /// What it bends with, from the top down: each takes over around the height of its joint with the one before.
  std::vector<Joint> joints;
  glm::vec3 origin{0.0f};
  glm::vec3 turn{0.0f};  ///< Degrees about x, y and z, before it is moved to `origin`.
  std::uint32_t segments = 12;
  Band band = plain_band;
};

/// The rings of an ellipsoid at the origin, which lie closer together near its poles.
[[nodiscard]] std::vector<Ring> ellipsoid(const glm::vec3& radii, std::uint32_t steps);

void add_loft(Primitive& primitive, const Loft& loft, Side side = Side::left);

}  // namespace throng::apps::figure
