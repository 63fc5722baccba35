#include "throng/model/transform.hpp"

namespace throng {

glm::mat4 to_matrix(const Transform& transform) {
  glm::mat4 matrix = glm::mat4_cast(transform.rotation);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= transform.scale[axis];
  matrix[3] = glm::vec4(transform.translation, 1.0f);
  return matrix;
}

}  // namespace throng
