#pragma once

#include "throng/scene/transform.hpp"

// What the scene keeps on entities for itself.
namespace throng::detail::scene {

/// Of an entity with a `Socket` and a `Parent`: the node's matrix.
struct SceneSocketMatrix {
  glm::mat4x3 matrix{1.0f};
};
THRONG_FIELDS(SceneSocketMatrix, matrix);

/// Of an entity that clips drive: the local transform that it had before, which the GPU copies when it first drives it.
struct SceneRestTransform {
  LocalTransform value;
  Bool known = false;
};
THRONG_FIELDS(SceneRestTransform, value, known);

}  // namespace throng::detail::scene
