#pragma once

#include "throng/ecs/world.hpp"
#include "throng/kernel/options.hpp"

namespace throng::detail::scene {

/// Makes `Parent` a reference, unless it is one, and derives `WorldTransform`.
void declare_hierarchy(World& world);

/// Brings every world transform up to date.
void propagate(World& world, Side side);

}  // namespace throng::detail::scene
