#include "render/geometry/geometry.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "throng/anim/pose.hpp"
#include "throng/core/error.hpp"

#include "render/geometry/levels.hpp"

namespace throng::apps {
namespace {

/// Appends the palettes to `tints`, and returns where each is.
std::vector<glm::uvec2> pack_palettes(std::span<const Palette> palettes, std::vector<glm::vec3>& tints) {
  tints.emplace_back(1.0f);
  const glm::uvec2 white(0, 1);
  std::vector<glm::uvec2> ranges;
  for (const Palette& palette : palettes) {
    ranges.push_back(palette.empty() ? white : glm::uvec2(tints.size(), palette.size()));
    tints.insert(tints.end(), palette.begin(), palette.end());
  }
  if (ranges.empty()) ranges.push_back(white);
  return ranges;
}

void add_vertices(const Primitive& primitive, DrawVertex vertex, std::vector<DrawVertex>& vertices) {
  const glm::vec4 base_colour = vertex.colour;
  for (std::uint32_t local = 0; local < primitive.positions.size(); ++local) {
    vertex.source.y = local;
    if (!primitive.texture_coordinates.empty()) vertex.texture_coordinates = primitive.texture_coordinates[local];
    if (!primitive.colours.empty()) vertex.colour = base_colour * primitive.colours[local];
    vertices.push_back(vertex);
  }
}

/// Nodes can share a mesh, so a small file can have any number.
void check_triangle_count(const Model& model, const Rig& rig) {
  constexpr std::uint64_t most = 1 << 24;
  std::uint64_t count = 0;
  for (const Part& part : rig.parts()) {
    if (is_shown(model, part)) count += model.meshes[part.mesh].primitives[part.primitive].triangles.size() / 3;
  }
  if (count == 0) {
    throw Error(ErrorCode::invalid_argument, fmt::format("{}: its scene has no triangles to draw", model.name));
  }
  if (count > most) {
    throw Error(ErrorCode::limit_exceeded,
                fmt::format("{}: its scene has {} triangles, and {} can be drawn; simplify the model", model.name,
                            count, most));
  }
}

}  // namespace

bool is_shown(const Model& model, const Part& part) {
  return model.nodes[part.node].in_scene && !model.meshes[part.mesh].primitives[part.primitive].triangles.empty();
}

Geometry build_geometry(const Model& model, const Rig& rig, std::span<const Palette> palettes) {
  check_triangle_count(model, rig);
  Geometry geometry;
  const std::vector<glm::uvec2> tints = pack_palettes(palettes, geometry.tints);
  const Material plain{.base_colour = {0.7f, 0.7f, 0.7f, 1.0f}};
  std::map<std::pair<float, std::optional<std::uint32_t>>, std::vector<std::uint32_t>> by_surface;
  for (std::uint32_t index = 0; index < rig.parts().size(); ++index) {
    const Part& part = rig.parts()[index];
    const Primitive& primitive = model.meshes[part.mesh].primitives[part.primitive];
    const Material& material = primitive.material ? model.materials[*primitive.material] : plain;
    const std::size_t palette = std::min<std::size_t>(primitive.material.value_or(UINT32_MAX), tints.size() - 1);
    add_vertices(primitive, {.source = {index, 0}, .tints = tints[palette], .colour = material.base_colour},
                 geometry.vertices);
    if (!is_shown(model, part)) continue;
    std::vector<std::uint32_t>& indices = by_surface[{material.alpha_cutoff, material.base_colour_image}];
    for (const std::uint32_t local : primitive.triangles) indices.push_back(part.first_vertex + local);
  }

  std::vector<Surface> surfaces;
  surfaces.reserve(by_surface.size());
  for (auto& [key, indices] : by_surface) {
    surfaces.push_back({.image = key.second, .alpha_cutoff = key.first, .indices = std::move(indices)});
  }
  add_levels(geometry, std::move(surfaces), evaluate_pose(rig, {}).vertices.positions, model.images, model.name);
  return geometry;
}

}  // namespace throng::apps
