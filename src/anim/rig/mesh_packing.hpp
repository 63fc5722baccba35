#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "throng/anim/rig.hpp"

#include "anim/skeleton/skeleton.hpp"

namespace throng::detail {

/// Says where one part's vertices are in the meshes' blob. It is `TgPart` in throng/anim/detail/deform.glsl, which
/// describes the blob.
struct PartRecord {
  std::uint32_t first_vertex = 0;
  std::uint32_t vertex_count = 0;
  std::uint32_t planes = 0;
  std::uint32_t first_matrix = 0;
  std::uint32_t influence_sets = 0;
  std::uint32_t morph_targets = 0;
  std::uint32_t morph_planes = 0;
  std::uint32_t first_morph_group = 0;
  std::uint32_t tangent_planes = 0;
  std::uint32_t joint_count = 1;  ///< Of its skin. Only the check of a joint reads it, so it is not in `TgPart`.
};

/// A model's vertices in the form that both processors morph and skin.
struct PackedMeshes {
  std::vector<Part> parts;
  std::vector<PartRecord> records;  ///< By part.
  std::uint32_t vertex_count = 0;
  Quads blob;

  /// Where the centre and the half size of a matrix's box are.
  [[nodiscard]] std::size_t box_quad(std::size_t matrix) const noexcept { return 1 + 3 * parts.size() + 2 * matrix; }
};

[[nodiscard]] std::vector<Part> list_parts(const Model& model, std::string_view subject);

/// A mesh's vertices are stored once, however many nodes use it.
[[nodiscard]] PackedMeshes pack_meshes(const Model& model, std::vector<Part> parts, const PackedSkeleton& skeleton,
                                       const Sphere& bounds, std::span<const Box> matrix_boxes,
                                       std::string_view subject);

}  // namespace throng::detail
