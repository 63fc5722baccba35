#pragma once

#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {

/// Throws unless the component can be made a reference.
void require_referable(const ComponentState& component);
/// Throws unless it is one.
void require_reference(const ComponentState* component, std::string_view name);

/// Throws if `target`, which is null or will be alive, would close a cycle that the reference does not allow.
void require_no_cycle(const ComponentState& reference, const ReferenceOptions& options, const Links& links,
                      Entity holder, Entity target);

/// Links the entities of `first`, and then all other holders in row order, by the values that they have. Throws for a
/// dead target or a cycle.
[[nodiscard]] Links link_holders(Storage& storage, const ComponentState& reference, const ReferenceOptions& options,
                                 std::span<const std::uint32_t> first = {});

/// Makes the component a reference, or changes its options. Throws for a dead target or a cycle.
void declare_reference(Storage& storage, Coherence* coherence, ComponentState& reference,
                       const ReferenceOptions& options);

}  // namespace throng::detail::ecs
