#pragma once

#include <span>
#include <vector>

#include "ecs/storage/storage.hpp"

namespace throng::detail::ecs {

/// The most of these entities that can be destroyed together, in their order. It leaves out the dead, and those that
/// would take along an entity that a survivor protects or whose code is gone.
[[nodiscard]] std::vector<Entity> destroyable_among(Storage& storage, std::span<const Entity> entities);

}  // namespace throng::detail::ecs
