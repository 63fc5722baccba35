#pragma once

#include <glm/mat4x4.hpp>

#include "throng/model/transform.hpp"

namespace throng::detail::gltf {

/// A node's matrix as a translation, a rotation and a scale.
struct Decomposition {
  Transform transform;
  bool exact = false;  ///< False when the matrix has a shear, which `transform` leaves out.
};

/// Takes any finite affine matrix, also one that flattens. A mirror becomes a negative scale in x.
Decomposition decompose(const glm::mat4& matrix);

}  // namespace throng::detail::gltf
