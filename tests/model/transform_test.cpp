#include "throng/model/transform.hpp"

#include <gtest/gtest.h>

namespace throng::test {

TEST(Transform, ScalesThenRotatesThenTranslates) {
  const glm::quat x_to_y_to_z(0.5f, 0.5f, 0.5f, 0.5f);
  const glm::mat4 matrix = to_matrix({.translation = {10, 20, 30}, .rotation = x_to_y_to_z, .scale = {2, 3, 4}});
  EXPECT_EQ(matrix * glm::vec4(1, 1, 1, 1), glm::vec4(14, 22, 33, 1));
}

}  // namespace throng::test
