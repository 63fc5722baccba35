#pragma once

#include <optional>
#include <vector>

#include "scene/binding/binding_watch.hpp"
#include "scene/hierarchy/hierarchy.hpp"
#include "scene/passes/chunk_pass.hpp"

namespace throng::detail::scene {

/// Has each mesh that is `SkinnedBy` a skin, and the sockets on it, follow the skin's joint entities.
class SkinBindings {
 public:
  SkinBindings(World& world, Crowd& crowd, ecs::FirstFailure& failure);

  /// For after world transforms are worked out, and before the crowd is posed. It has new meshes watched, so that under
  /// `max_posed` they get a pose to override, and moves sockets to their joints, with all that hangs from them.
  void prepare(Hierarchy& hierarchy, Side side);
  /// For after the crowd is posed.
  void update();

 private:
  void publish_lists();
  [[nodiscard]] std::uint32_t socket_depth(Entity mesh) const;
  void dispatch(bool only_watch);

  World& world_;
  Crowd& crowd_;
  Context& context_;
  BindingWatch watch_;
  EntityLookup transforms_;
  UploadedWords joints_{"skin joints"};
  UploadedWords meshes_{"skinned meshes"};
  std::uint32_t mesh_count_ = 0;
  ChunkPass sockets_;
  UploadedWords socket_ranges_{"joints of meshes with sockets"};
  std::uint32_t range_count_ = 0;
  std::uint32_t socket_rounds_ = 0;  // One for each depth of skinned meshes that hang from others' sockets.
  std::vector<Use> uses_;
};

}  // namespace throng::detail::scene
