#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "throng/anim/crowd.hpp"
#include "throng/gpu/buffer.hpp"

namespace throng {

class Culler;

namespace detail {
struct CullerState;
CullerState& state_of(const Culler& culler) noexcept;
}  // namespace detail

inline constexpr std::uint32_t max_detail_levels = 16;

struct DetailLevel {
  /// It serves beyond this. Distances never fall from one level to the next; the first level's is not used.
  float distance = 0;
  /// Characters this far away are posed at every so many calls of `Crowd::pose`, from 1 to 255, in this frame and the
  /// next. Their placement, root motion and events are not affected. Where several cullers set intervals, the shortest
  /// holds. A character whose nodes something follows, such as a socket, is posed every time.
  std::uint32_t pose_interval = 1;
};

/// One indexed draw of all the visible characters of a level.
struct LevelDraw {
  std::uint32_t level = 0;
  std::uint32_t index_count = 0;
  std::uint32_t first_index = 0;
  std::int32_t vertex_offset = 0;
};

struct CullerOptions {
  std::vector<DetailLevel> levels = {{}};
  std::vector<LevelDraw> draws{};
  /// Distances are measured to this sphere in a character's own space, and in units of its largest scale.
  Sphere body{};
  /// Tests the box of each character's latest pose, rather than the sphere that holds any pose. That is tighter, and
  /// follows overridden nodes, but reads every matrix; cull after posing.
  bool posed_bounds = false;
};

struct CullView {
  glm::mat4 view_projection{1.0f};  ///< From the world to Vulkan's clip space. Depth may be reversed or infinite.
  glm::vec3 eye{0.0f};
  float distance_scale = 1;  ///< Multiplies the levels' distances, to follow a zoom or a resolution.
};

/// Finds, on the GPU, the characters of one rig that a view may show, and sorts them by level of detail. Use one for
/// each view. The crowd must outlive it.
class Culler {
 public:
  Culler(Crowd& crowd, RigId rig, const CullerOptions& options = {});
  Culler(Culler&&) noexcept;
  Culler& operator=(Culler&&) noexcept;
  ~Culler();

  /// Records the dispatches that fill the buffers below. It may come before or after `Crowd::pose`.
  void cull(const CullView& view);

  /// A word for each visible character, its row: those of level 0 in no order, then those of level 1, and so on.
  /// `cull` may replace this buffer with a larger one.
  [[nodiscard]] const Buffer& rows() const noexcept;
  /// A word for each level, its number of characters, and then one for their total.
  [[nodiscard]] const Buffer& counts() const noexcept;
  /// A `VkDrawIndexedIndirectCommand` for each of `CullerOptions::draws`. `gl_InstanceIndex` is a place in `rows`.
  [[nodiscard]] const Buffer& draws() const noexcept;

 private:
  friend detail::CullerState& detail::state_of(const Culler& culler) noexcept;

  std::unique_ptr<detail::CullerState> state_;
};

}  // namespace throng
