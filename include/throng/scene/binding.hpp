#pragma once

#include <vector>

#include "throng/ecs/component.hpp"
#include "throng/ecs/entity.hpp"
#include "throng/ecs/snapshot.hpp"

// The components that tie a rig's nodes to entities. Each list has an entry for every node, which may be null. A list
// is bound at an update if every entity in it has a `LocalTransform`, and otherwise does nothing at all.
namespace throng {

/// Has the layers of this entity's `Actor` drive the local transforms of these entities.
struct ClipTargets {
  std::vector<Entity> entities{};

  void save(SnapshotWriter& writer) const;
  static ClipTargets load(SnapshotReader& reader);
};
THRONG_COMPONENT(ClipTargets);

/// Marks an entity whose local transform clips own, so that nothing else may write it. The scene keeps this on the
/// entities that a bound `ClipTargets` names.
struct Driven {};
THRONG_COMPONENT(Driven);

/// Makes its entity a skin: these entities' world transforms stand in for the nodes of its meshes.
struct Joints {
  std::vector<Entity> entities{};

  void save(SnapshotWriter& writer) const;
  static Joints load(SnapshotReader& reader);
};
THRONG_COMPONENT(Joints);

/// Has the meshes of this entity's `Actor` deformed by the `Joints` of the entity that it refers to, which may be
/// itself.
struct SkinnedBy {
  Entity skin{};
};
THRONG_FIELDS(SkinnedBy, skin);

namespace kernel {
using throng::Driven;
using throng::SkinnedBy;
}  // namespace kernel

}  // namespace throng
