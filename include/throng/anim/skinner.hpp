#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "throng/anim/crowd.hpp"

namespace throng {

class Culler;

namespace detail {
struct SkinnerState;
}

/// What a shader needs to reach a skinner's vertices: `ThrongSkinnedView` in throng/anim/crowd.glsl. Pass its 24 bytes
/// on as they are. It is valid until the next `skin`.
struct SkinnedView {
  std::uint32_t count = 0;  ///< Characters.
  std::array<std::uint32_t, 5> opaque{};
};

/// Chooses what a `Skinner` keeps of each vertex. Positions and normals take 24 bytes a vertex. Each of the first two
/// options takes 16 more, and the last 8.
struct SkinnerOptions {
  bool tangents = false;
  bool previous_positions = false;  ///< The rig needs `RigOptions::history`.
  bool vertex_buffers = false;      ///< Lays the vertices out for `ranges`.
};

/// The vertices of consecutive characters of a skinner's list, for passes that bind them as vertex buffers or build
/// acceleration structures. `vulkan_location` gives the buffer and offset of an address.
struct SkinnedRange {
  static constexpr std::uint32_t vertex_stride = 16;

  std::uint32_t first = 0;  ///< In the list.
  std::uint32_t count = 0;
  std::uint32_t character_stride = 0;  ///< In bytes, a multiple of `vertex_stride`.
  /// Of the first character's first vertex: three floats, or four for a tangent. Zero for what is not kept.
  DeviceAddress positions = 0;
  DeviceAddress normals = 0;
  DeviceAddress tangents = 0;
  DeviceAddress previous_positions = 0;
};

/// Morphs and skins chosen characters of one rig in a compute pass, and keeps their vertices on the GPU. That pays when
/// several passes draw them; for a single pass, skin in the vertex shader instead. The crowd must outlive it.
class Skinner {
 public:
  Skinner(Crowd& crowd, RigId rig, const SkinnerOptions& options = {});
  Skinner(Skinner&&) noexcept;
  Skinner& operator=(Skinner&&) noexcept;
  ~Skinner();

  /// Records a dispatch that replaces the vertices with those of `characters`, each of which must have been posed.
  /// They are then known by their positions in that list. The memory for the longest list so far is kept.
  void skin(std::span<const Character> characters);
  /// The same for the first `most` characters that a culler of this rig has listed, nearest level first. Only the GPU
  /// knows how many there are, so the list counts as `most` long, and what lies past its real end is undefined.
  void skin(const Culler& culler, std::uint32_t most);

  /// For shaders, which must be issued with `use()`.
  [[nodiscard]] SkinnedView view() const;
  [[nodiscard]] Use use() const noexcept;

  /// Valid until the next `skin`. Commands that read them must be issued with `use()`.
  [[nodiscard]] std::span<const SkinnedRange> ranges() const;

  /// Blocks, for tools and tests.
  [[nodiscard]] Vertices read_now(std::uint32_t index);

 private:
  std::unique_ptr<detail::SkinnerState> state_;
};

}  // namespace throng
