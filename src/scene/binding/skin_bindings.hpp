#pragma once

#include <optional>
#include <vector>

#include "scene/binding/binding_watch.hpp"
#include "scene/passes/chunk_pass.hpp"

namespace throng::detail::scene {

/// Puts the joints of all skins into the poses of their meshes, in one dispatch.
class SkinBindings {
 public:
  SkinBindings(World& world, Crowd& crowd, ecs::FirstFailure& failure);

  /// For before the crowd is posed. It has new meshes watched, so that under `max_posed` they get a pose to override.
  void prepare();
  /// For after the crowd is posed.
  void update();

 private:
  void publish_lists();
  void dispatch(bool only_watch);

  World& world_;
  Crowd& crowd_;
  Context& context_;
  BindingWatch watch_;
  EntityLookup transforms_;
  kernel::KeptWords joints_{"skin joints"};
  kernel::KeptWords meshes_{"skinned meshes"};
  std::uint32_t mesh_count_ = 0;
  std::vector<Use> uses_;
  std::optional<Pipeline> pipeline_;
};

}  // namespace throng::detail::scene
