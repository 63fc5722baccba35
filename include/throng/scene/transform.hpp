#pragma once

#include <cstdint>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x3.hpp>
#include <glm/vec3.hpp>

#include "throng/core/fields.hpp"
#include "throng/ecs/entity.hpp"

// The components that say where an entity is. A matrix's columns are its three axes and then its position.
namespace throng {

/// Places an entity in its parent's space: scale, then rotation, then translation. The rotation may have any length but
/// zero.
struct LocalTransform {
  glm::vec3 translation{0.0f};
  glm::quat rotation{1.0f, 0.0f, 0.0f, 0.0f};
  glm::vec3 scale{1.0f};
};
THRONG_FIELDS(LocalTransform, translation, rotation, scale);

/// Stands between the parent and the local transform, for what that cannot express, such as a shear.
struct LocalMatrix {
  glm::mat4x3 matrix{1.0f};
};
THRONG_FIELDS(LocalMatrix, matrix);

/// Makes an entity the child of another. It is a reference, which can be set at any time. A parent that is null or has
/// no transform counts as the origin.
struct Parent {
  Entity entity{};
};
THRONG_FIELDS(Parent, entity);

/// Where an entity is in the world, as the last `Scene::update` left it. Exactly the entities with a `LocalTransform`
/// have this.
struct WorldTransform {
  glm::mat4x3 matrix{1.0f};
};
THRONG_FIELDS(WorldTransform, matrix);

/// Add this to an entity to have its world transform of the update before. To teleport, overwrite it with `{}`: the
/// next update then shows no motion for the entity, for its character, or for its children that have this too, and
/// theirs.
struct PreviousWorldTransform {
  glm::mat4x3 matrix{1.0f};
  std::uint32_t age = 0;  ///< The updates since then, up to two.
};
THRONG_FIELDS(PreviousWorldTransform, matrix, age);

namespace kernel {
using throng::LocalMatrix;
using throng::LocalTransform;
using throng::Parent;
using throng::PreviousWorldTransform;
using throng::WorldTransform;
}  // namespace kernel

}  // namespace throng
