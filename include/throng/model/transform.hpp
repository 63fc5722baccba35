#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

namespace throng {

/// Places a node in its parent's space: scale, then rotation, then translation.
struct Transform {
  glm::vec3 translation{0.0f};
  glm::quat rotation{1.0f, 0.0f, 0.0f, 0.0f};
  glm::vec3 scale{1.0f};
};

[[nodiscard]] glm::mat4 to_matrix(const Transform& transform);

}  // namespace throng
