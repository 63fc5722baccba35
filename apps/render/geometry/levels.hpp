#pragma once

#include <string_view>

#include "render/geometry/geometry.hpp"

namespace throng::apps {

/// The triangles that share a texture and an alpha cutoff, and so are simplified together, as indices into
/// `Geometry::vertices`.
struct Surface {
  std::optional<std::uint32_t> image;
  float alpha_cutoff = 0;
  std::vector<std::uint32_t> indices;
};

/// Fills in the levels, batches and indices of `geometry`: first `surfaces` as they are, then ever simpler ones.
/// `positions` are those of its vertices, at rest. Throws, with the model's `name`, if they have too much area to draw.
void add_levels(Geometry& geometry, std::vector<Surface> surfaces, std::vector<glm::vec3> positions,
                std::span<const Image> images, std::string_view name);

}  // namespace throng::apps
