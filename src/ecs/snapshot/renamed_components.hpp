#pragma once

#include "throng/ecs/snapshot.hpp"

#include "ecs/snapshot/payload.hpp"

namespace throng::detail::ecs {

/// Throws if a component of the snapshot that the world does not know looks like one that the world knows and the
/// saving world did not. Its values would load under their old name, where the program never sees them.
///
/// An unknown name alone says nothing, since a world learns of a type only at its first use.
void refuse_renamed_components(const Storage& storage, const Payload& payload, const LoadOptions& options);

}  // namespace throng::detail::ecs
