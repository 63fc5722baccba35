#pragma once

#include <span>
#include <vector>

#include <gtest/gtest.h>

#include "throng/anim/pose.hpp"
#include "throng/model/model.hpp"

namespace throng::test {

struct ReferencePose {
  std::vector<glm::dmat4> nodes;
  std::vector<glm::dvec3> positions;
  std::vector<glm::dvec3> normals;
  std::vector<glm::dvec4> tangents;
  std::vector<std::vector<double>> morph_weights;  ///< By node.
};

/// The rules of glTF and of docs/animation.md applied directly to a model, in double precision and with real
/// trigonometry. It shares no code with the library.
ReferencePose reference_pose(const Model& model, std::span<const Layer> layers,
                             const glm::mat4& placement = glm::mat4(1.0f));

::testing::AssertionResult is_near(const glm::dmat4& matrix, const glm::dmat4& expected, double tolerance = 1e-5);

/// Errors are relative to the size of the pose, or of a node's own axes.
::testing::AssertionResult matches(const Vertices& vertices, const ReferencePose& expected, double tolerance = 2e-5);
::testing::AssertionResult matches(const Pose& pose, const ReferencePose& expected, double tolerance = 2e-5);

}  // namespace throng::test
