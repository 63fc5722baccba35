#include "gltf/import/decompose.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace throng::detail::gltf {
namespace {

/// `direction` at right angles to the unit vector `axis` and of unit length, or any such vector if it has no such part.
glm::dvec3 perpendicular_part(const glm::dvec3& direction, const glm::dvec3& axis) {
  const glm::dvec3 part = direction - axis * glm::dot(direction, axis);
  if (glm::length(part) > 1e-9 * glm::length(direction)) return glm::normalize(part);
  return glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)));
}

/// A rotation whose axes follow the columns, the longest first, so that a column of no length decides nothing.
glm::dmat3 nearest_rotation(const glm::dmat3& columns) {
  std::array<int, 3> order{0, 1, 2};
  std::ranges::sort(order, {}, [&](int axis) { return std::pair(-glm::length(columns[axis]), axis); });
  const auto [first, second, third] = order;
  glm::dmat3 rotation(1.0);
  if (glm::length(columns[first]) == 0) return rotation;
  rotation[first] = glm::normalize(columns[first]);
  rotation[second] = perpendicular_part(columns[second], rotation[first]);
  rotation[third] = glm::cross(rotation[(third + 1) % 3], rotation[(third + 2) % 3]);
  return rotation;
}

}  // namespace

Decomposition decompose(const glm::mat4& matrix) {
  glm::dmat3 columns{glm::mat3(matrix)};
  const double mirror = glm::determinant(columns) < 0 ? -1 : 1;
  columns[0] *= mirror;
  const glm::dmat3 rotation = nearest_rotation(columns);

  Decomposition result{.transform = {.translation = matrix[3], .rotation = glm::quat(glm::quat_cast(rotation))},
                       .exact = true};
  for (int axis = 0; axis < 3; ++axis) {
    const double scale = std::min<double>(glm::length(columns[axis]), std::numeric_limits<float>::max());
    result.transform.scale[axis] = static_cast<float>(axis == 0 ? mirror * scale : scale);
    constexpr double rounding = 2e-6;  // Of numbers written with six decimals.
    if (glm::distance(rotation[axis] * scale, columns[axis]) > rounding * scale) result.exact = false;
  }
  return result;
}

}  // namespace throng::detail::gltf
