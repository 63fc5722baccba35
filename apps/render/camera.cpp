#include "render/camera.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace throng::apps {
namespace {

constexpr glm::vec3 upwards(0.0f, 1.0f, 0.0f);

/// Points around all that the camera sees, up to `reach`, between the ground and the top of a character.
std::vector<glm::vec4> receivers(const Camera& camera, float aspect, float reach) {
  constexpr float character_top = 2.0f;
  const glm::mat3 rays = rays_of(camera, aspect);
  std::vector<glm::vec4> points;
  for (const glm::vec3 corner : {glm::vec3(0), {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}}) {
    const glm::vec3 point = camera.eye + reach * (rays * corner);
    for (const float height : {0.0f, character_top}) points.emplace_back(point.x, height, point.z, 1.0f);
  }
  return points;
}

}  // namespace

glm::mat3 rays_of(const Camera& camera, float aspect) {
  const glm::vec3 ahead = glm::normalize(camera.target - camera.eye);
  const glm::vec3 right = glm::normalize(glm::cross(ahead, upwards));
  const float slope = std::tan(camera.field_of_view / 2);
  return {right * slope * aspect, glm::cross(ahead, right) * slope, ahead};
}

glm::mat4 view_projection(const Camera& camera, float aspect) {
  constexpr float nearest = 0.05f;
  const glm::mat3 axes = glm::transpose(glm::inverse(rays_of(camera, aspect)));
  const auto row = [&](int axis) { return glm::vec4(axes[axis], -glm::dot(axes[axis], camera.eye)); };
  return glm::transpose(glm::mat4(row(0), row(1), glm::vec4(0, 0, 0, nearest), row(2)));
}

// A point slides along the sunlight to the ground, and the ground is seen in perspective from a place behind the
// camera. All points on one ray of light share a texel and a w, so their heights can serve as depths.
glm::mat4 shadow_projection(const Camera& camera, float aspect, const glm::vec3& sun, float reach) {
  const glm::vec3 right = glm::normalize(rays_of(camera, aspect)[0]);
  const auto on_ground = [&](const glm::vec3& axis) {
    return glm::vec4(axis.x, -glm::dot(axis, sun) / sun.y, axis.z, -glm::dot(axis, camera.eye));
  };
  const glm::vec4 across = on_ground(right);
  glm::vec4 along = on_ground(glm::cross(upwards, right));

  const std::vector<glm::vec4> points = receivers(camera, aspect, reach);
  const auto [first, last] =
      std::ranges::minmax(points, {}, [&](const glm::vec4& point) { return glm::dot(along, point); });
  const float near = 0.15f * reach;
  const float far = near + glm::dot(along, last - first);
  along.w += near - glm::dot(along, first);
  float spread = std::numeric_limits<float>::min();
  for (const glm::vec4& point : points)
    spread = std::max(spread, std::abs(glm::dot(across, point)) / glm::dot(along, point));

  constexpr float lowest = -1.0f;
  constexpr float highest = 8.0f;
  const glm::vec4 down_the_map = (along * (far + near) - glm::vec4(0, 0, 0, 2 * far * near)) / (far - near);
  const glm::vec4 depth = glm::vec4(0, 1, 0, -lowest) * near / (highest - lowest);
  return glm::transpose(glm::mat4(across / spread, down_the_map, depth, along));
}

}  // namespace throng::apps
