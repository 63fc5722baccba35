#pragma once

#include "render/geometry/geometry.hpp"

namespace throng::apps {

/// Adds a batch of bones to each level, for `Overlays::skeletons`. A bone joins a joint of a skin to its parent, if
/// that is one too. In a model with no skins, every node of the scene counts as a joint.
void add_bones(Geometry& geometry, const Model& model);

}  // namespace throng::apps
