#include "figure/loft.hpp"

#include <algorithm>
#include <cmath>

#include <glm/gtc/constants.hpp>

namespace throng::apps::figure {
namespace {

glm::vec3 point_on(const Ring& ring, float angle) {
  return {ring.half_width * std::sin(angle), ring.y, ring.forward + ring.half_depth * std::cos(angle)};
}

glm::vec3 normal_on(const std::vector<Ring>& rings, std::size_t index, float angle) {
  const Ring& ring = rings[index];
  if (ring.half_width < 1e-6f) return {0, index == 0 ? 1 : -1, 0};
  const glm::vec3 around(ring.half_width * std::cos(angle), 0, -ring.half_depth * std::sin(angle));
  const glm::vec3 here = point_on(ring, angle);
  glm::vec3 down(0.0f);
  if (index > 0) down += glm::normalize(here - point_on(rings[index - 1], angle));
  if (index + 1 < rings.size()) down += glm::normalize(point_on(rings[index + 1], angle) - here);
  return glm::normalize(glm::cross(down, around));
}

void add_influences(Primitive& primitive, const std::vector<Joint>& joints, float height, Side side) {
  constexpr float bend = 0.06f;
  Joint upper = joints[0];
  Joint lower = joints[0];
  float share = 0;
  for (std::size_t next = 1; next < joints.size(); ++next) {
    const Joint child = bones[joints[next]].parent == joints[next - 1] ? joints[next] : joints[next - 1];
    const float past = 1 - glm::smoothstep(-bend, bend, height - bones[child].place.y);
    if (past == 0) break;
    upper = joints[next - 1];
    lower = joints[next];
    share = past;
  }
  primitive.joints.insert(primitive.joints.end(), {on(side, upper), on(side, lower)});
  primitive.weights.insert(primitive.weights.end(), {1 - share, share});
}

void add_triangles(Primitive& primitive, const Loft& loft, std::uint32_t first, Side side) {
  const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    if (side == Side::right) std::swap(b, c);
    primitive.triangles.insert(primitive.triangles.end(), {a, b, c});
  };
  const std::uint32_t row = loft.segments + 1;
  for (std::uint32_t ring = 0; ring + 1 < loft.rings.size(); ++ring) {
    for (std::uint32_t segment = 0; segment < loft.segments; ++segment) {
      const std::uint32_t top = first + ring * row + segment;
      if (loft.rings[ring].half_width > 0) add(top, top + row, top + 1);
      if (loft.rings[ring + 1].half_width > 0) add(top + 1, top + row, top + row + 1);
    }
  }
}

}  // namespace

std::vector<Ring> ellipsoid(const glm::vec3& radii, std::uint32_t steps) {
  std::vector<Ring> rings{{.y = radii.y}};
  for (std::uint32_t step = 1; step < steps; ++step) {
    const float angle = glm::pi<float>() * static_cast<float>(step) / static_cast<float>(steps);
    rings.push_back({radii.y * std::cos(angle), radii.x * std::sin(angle), radii.z * std::sin(angle)});
  }
  rings.push_back({.y = -radii.y});
  return rings;
}

void add_loft(Primitive& primitive, const Loft& loft, Side side) {
  primitive.influences = 2;
  add_triangles(primitive, loft, static_cast<std::uint32_t>(primitive.positions.size()), side);
  const glm::quat turn(glm::radians(loft.turn));
  for (std::size_t index = 0; index < loft.rings.size(); ++index) {
    const Ring& ring = loft.rings[index];
    const float down = (loft.rings.front().y - ring.y) / (loft.rings.front().y - loft.rings.back().y);
    for (std::uint32_t segment = 0; segment <= loft.segments; ++segment) {
      // The seam is at the back, and both its sides must be at the very same place.
      const auto segments = static_cast<float>(loft.segments);
      const float angle = glm::two_pi<float>() * (static_cast<float>(segment % loft.segments) / segments - 0.5f);
      const glm::vec3 position = loft.origin + turn * point_on(ring, angle);
      primitive.positions.push_back(on(side, position));
      primitive.normals.push_back(on(side, turn * normal_on(loft.rings, index, angle)));
      primitive.texture_coordinates.emplace_back(static_cast<float>(segment) / segments,
                                                 glm::mix(loft.band.top, loft.band.bottom, down));
      add_influences(primitive, loft.joints, position.y, side);
    }
  }
}

}  // namespace throng::apps::figure
