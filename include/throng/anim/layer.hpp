#pragma once

#include <cstdint>
#include <optional>

namespace throng {

/// How many clips a character can blend.
inline constexpr std::uint32_t max_layers = 4;

/// One clip's part in a pose. Weights that total less than one leave the remainder to the rest pose, and weights that
/// total more are scaled to one.
struct Layer {
  std::optional<std::uint32_t> clip;  ///< An index into the rig's clips. A layer without one does nothing.
  double time = 0;                    ///< Seconds from the clip's start. Any finite value; it is wrapped or clamped.
  float rate = 1;                     ///< From -1,000 to 1,000.
  float weight = 1;                   ///< From 0 to 1,000,000.
  bool playing = true;
  bool looping = true;  ///< If not, time stops at either end of the clip.
};

}  // namespace throng
