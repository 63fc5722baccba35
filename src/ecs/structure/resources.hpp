#pragma once

#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {

/// The newest value, or null if there is no such component or resource. `action` is who waits, if it must be fetched.
[[nodiscard]] const std::byte* resource_if_any(Storage& storage, Coherence* coherence, const ComponentState* component,
                                               std::string_view action);
/// Sets the resource, moving from `value`.
void put_resource(Storage& storage, Coherence* coherence, ComponentState& component, void* value);
/// For a resource that is set.
void erase_resource(Storage& storage, Coherence* coherence, const ComponentState& component) noexcept;

}  // namespace throng::detail::ecs
