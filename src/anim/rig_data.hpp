#pragma once

#include <string>
#include <vector>

#include "throng/anim/rig.hpp"

#include "anim/mesh_packing.hpp"
#include "anim/skeleton.hpp"

namespace throng::detail {

struct RigData {
  std::string name;
  std::string subject;  ///< What errors call it.
  PackedSkeleton skeleton;
  std::vector<ClipInfo> clips;
  std::vector<Quads> clip_blobs;
  PackedMeshes meshes;
  Sphere bounds;
};

/// A pose is three planes, which hold one row of every matrix each, and then the morph weights. Its size is a multiple
/// of the 32 bytes in which caches write.
[[nodiscard]] constexpr std::uint32_t pose_bytes(std::uint32_t matrices, std::uint32_t morph_groups) noexcept {
  const std::uint32_t quads = 3 * matrices + morph_groups;
  return quads == 0 ? 32 : (quads + 1) / 2 * 32;
}

}  // namespace throng::detail
