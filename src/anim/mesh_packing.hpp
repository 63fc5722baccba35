#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "throng/anim/rig.hpp"

#include "anim/skeleton.hpp"

namespace throng::detail {

/// `ThrongDetailPart` in throng/anim/detail/deform.glsl, which describes the blob.
struct PartRecord {
  std::uint32_t first_vertex = 0;
  std::uint32_t vertex_count = 0;
  std::uint32_t planes = 0;
  std::uint32_t first_matrix = 0;
  std::uint32_t influence_sets = 0;
  std::uint32_t morph_targets = 0;
  std::uint32_t morph_planes = 0;
  std::uint32_t first_morph_group = 0;
};

struct PackedMeshes {
  std::vector<Part> parts;
  std::vector<PartRecord> records;  ///< By part.
  std::uint32_t vertex_count = 0;
  Quads blob;
};

[[nodiscard]] std::vector<Part> list_parts(const Model& model, std::string_view subject);

/// A mesh's vertices are stored once, however many nodes use it.
[[nodiscard]] PackedMeshes pack_meshes(const Model& model, std::vector<Part> parts, const PackedSkeleton& skeleton,
                                       const Sphere& bounds, std::string_view subject);

}  // namespace throng::detail
