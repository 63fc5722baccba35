#pragma once

#include <vector>

#include "throng/ecs/component.hpp"
#include "throng/ecs/entity.hpp"
#include "throng/ecs/snapshot.hpp"

// The components that tie a rig's nodes to entities. Each list has an entry for every node, which may be null. A list
// is bound at an update if every entity in it has a `LocalTransform`, and otherwise does nothing at all.
namespace throng {

/// Beside an `Actor`: its layers drive these entities' local transforms.
struct ClipTargets {
  std::vector<Entity> entities{};

  void save(SnapshotWriter& writer) const;
  static ClipTargets load(SnapshotReader& reader);
};
THRONG_COMPONENT(ClipTargets);

/// The scene keeps this on the entities that a bound `ClipTargets` names. Nothing else may write their local
/// transforms.
struct Driven {};
THRONG_COMPONENT(Driven);

/// Makes its entity a skin: these entities' world transforms stand in for the nodes of its meshes.
struct Joints {
  std::vector<Entity> entities{};

  void save(SnapshotWriter& writer) const;
  static Joints load(SnapshotReader& reader);
};
THRONG_COMPONENT(Joints);

/// Beside an `Actor`: a reference to the entity whose `Joints` deform its meshes, which may be this one.
struct SkinnedBy {
  Entity skin{};
};
THRONG_FIELDS(SkinnedBy, skin);

namespace kernel {
using throng::Driven;
using throng::SkinnedBy;
}  // namespace kernel

}  // namespace throng
