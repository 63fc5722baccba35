#include "scene/hierarchy.hpp"

#include "propagation.kernels.hpp"

namespace throng::detail::scene {

void declare_hierarchy(World& world) {
  if (!world.info(world.component<Parent>()).reference) {
    world.add_reference<Parent>({.on_target_destroyed = OnTargetDestroyed::destroy_holder});
  }
  world.add_rule<WorldTransform>("scene: world transform", world.filter<LocalTransform>());
}

void propagate(World& world, Side side) {
  const bool plain =
      world.count<PreviousWorldTransform>() == 0 && world.count<LocalMatrix>() == 0 && world.count<SocketMatrix>() == 0;
  if (world.count<LocalTransform, Without<Parent>>() != 0) {
    plain ? world.run(kernels::place_plain_roots, side) : world.run(kernels::place_roots, side);
  }
  if (world.count<LocalTransform, Parent>() != 0) {
    plain ? world.run(kernels::place_plain_children, side) : world.run(kernels::place_children, side);
  }
}

}  // namespace throng::detail::scene
