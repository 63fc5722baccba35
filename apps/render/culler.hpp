#pragma once

#include <cstdint>
#include <vector>

#include "throng/anim/crowd.hpp"
#include "throng/gpu/buffer.hpp"
#include "throng/gpu/pipeline.hpp"
#include "throng/gpu/vulkan.hpp"

#include "render/geometry.hpp"

namespace throng::apps {

struct CullView {
  glm::mat4 projection{1.0f};  ///< From the world to clip space.
  glm::vec3 eye{0.0f};
  float unseen_angle = 0;  ///< A level of detail may be wrong by this many radians, as seen from `eye`.
};

struct DrawCounts {
  std::uint64_t characters = 0;
  std::uint64_t triangles = 0;
};

/// Finds, on the GPU, the characters that a view may show, and makes a draw of them for each batch of a geometry.
class Culler {
 public:
  /// `Draw` in cull.comp.
  struct Draw {
    VkDrawIndexedIndirectCommand command{};
    std::uint32_t level = 0;
  };

  /// `indices` holds the geometry's. The draws count them from the start of the `VkBuffer` that it lies in, because
  /// lavapipe 22.3 ignores an index buffer's offset in indirect draws.
  Culler(Context& context, const Geometry& geometry, const Buffer& indices);

  /// Records the dispatches that fill `rows` and `draws`.
  void cull(const Crowd& crowd, RigId rig, const CullView& view);

  /// The row of each instance.
  [[nodiscard]] const Buffer& rows() const noexcept { return rows_; }
  /// A `Draw` for each batch.
  [[nodiscard]] const Buffer& draws() const noexcept { return draws_; }

  /// Of the last `cull`. Blocks.
  [[nodiscard]] DrawCounts counts() const;

 private:
  Context& context_;
  std::vector<Level> levels_;
  Sphere rest_bounds_;
  Pipeline pipeline_;
  Buffer job_;
  Buffer draws_;
  Buffer rows_;
};

}  // namespace throng::apps
