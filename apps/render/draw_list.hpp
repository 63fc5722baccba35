#pragma once

#include <cstdint>
#include <vector>

#include "throng/anim/culler.hpp"
#include "throng/gpu/vulkan.hpp"

#include "render/geometry/geometry.hpp"

namespace throng::apps {

/// How much of a crowd a view drew.
struct DrawCounts {
  std::uint64_t characters = 0;
  std::uint64_t triangles = 0;
};

/// Culls a crowd for one view, and holds the result as an indirect draw for each batch of a geometry.
class DrawList {
 public:
  /// `indices` is where the geometry's are. The draws count them from the start of that `VkBuffer`, because lavapipe
  /// 22.3 ignores an index buffer's offset in indirect draws.
  DrawList(Crowd& crowd, RigId rig, const Geometry& geometry, const VulkanLocation& indices);

  /// A level of detail may be wrong by `unseen_angle` radians, as seen from `eye`.
  void cull(const glm::mat4& view_projection, const glm::vec3& eye, float unseen_angle);

  [[nodiscard]] const Buffer& rows() const noexcept { return culler_.rows(); }
  [[nodiscard]] const Buffer& draws() const noexcept { return culler_.draws(); }
  /// Of the last `cull`. Blocks.
  [[nodiscard]] DrawCounts counts() const;

 private:
  std::vector<Level> levels_;
  Culler culler_;
};

}  // namespace throng::apps
