#pragma once

#include <array>
#include <cstdint>

#include "throng/core/fields.hpp"

#include "anim/sampling.hpp"

namespace throng::detail {

namespace sampling {
THRONG_FIELDS(LayerState, clip, weight, rate, offset, flags);
}

/// Posing reads only the layers, and culling only the rest. throng/anim/detail/character.glsl knows the offsets.
struct CharacterRow {
  std::array<sampling::LayerState, max_layers> layers;
  glm::mat3x4 placement;  ///< Rows.
  /// How often its rig had been posed when it was spawned. While that is still so, its pose is not its own.
  std::uint32_t birth_epoch;
  std::array<std::uint32_t, 3> padding;
};
THRONG_FIELDS(CharacterRow, layers, placement, birth_epoch, padding);
static_assert(sizeof(CharacterRow) == 160);

inline constexpr std::uint32_t character_page_rows = 1024;

}  // namespace throng::detail
