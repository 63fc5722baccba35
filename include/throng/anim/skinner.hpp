#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "throng/anim/crowd.hpp"

namespace throng {

namespace detail {
struct SkinnerState;
}

/// What a shader needs to reach a skinner's vertices: `ThrongSkinnedView` in throng/anim/crowd.glsl. Pass its 24 bytes
/// on as they are. It is valid until the next `skin`.
struct SkinnedView {
  std::uint32_t count = 0;  ///< Characters.
  std::array<std::uint32_t, 5> opaque{};
};

/// Morphs and skins chosen characters of one rig in a compute pass, and keeps their vertices on the GPU. That pays when
/// several passes draw them; for a single pass, skin in the vertex shader instead. The crowd must outlive it.
class Skinner {
 public:
  Skinner(Crowd& crowd, RigId rig);
  Skinner(Skinner&&) noexcept;
  Skinner& operator=(Skinner&&) noexcept;
  ~Skinner();

  /// Records a dispatch that replaces the vertices with those of `characters`, each of which must have been posed.
  /// They are then known by their positions in that list. The memory for the longest list so far is kept.
  void skin(std::span<const Character> characters);

  /// For shaders, which must be issued with `use()`.
  [[nodiscard]] SkinnedView view() const;
  [[nodiscard]] Use use() const noexcept;

  /// Blocks, for tools and tests.
  [[nodiscard]] Vertices read(std::uint32_t index);

 private:
  std::unique_ptr<detail::SkinnerState> state_;
};

}  // namespace throng
