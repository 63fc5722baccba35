#pragma once

#include <cstdint>
#include <vector>

#include "throng/model/clip.hpp"

#include "anim/skeleton/skeleton.hpp"

namespace throng::detail {

/// A curve of up to four floats, ready to interpolate.
struct Track {
  std::uint32_t rest_quad = 0;  ///< The quad of the skeleton that it overrides, which also says what it drives.
  bool rotation = false;
  Interpolation interpolation = Interpolation::linear;
  /// A track that does not move has one key.
  std::vector<float> times;
  /// One a key, and for a cubic two Bézier control points between each two. Other rotations are of unit length, and
  /// each is on the same side as the one before.
  std::vector<glm::vec4> values;
};

/// Zero for a subnormal time, as GPUs read it, so that both processors find the same key.
[[nodiscard]] float key_time(float time) noexcept;

/// Whether two values differ by no more than the rounding of an exporter's arithmetic.
[[nodiscard]] bool nearly_equal(const glm::vec4& a, const glm::vec4& b) noexcept;

/// Leaves one key to a track that does not move.
void collapse_if_still(Track& track);

/// In the order of the quads that they override, so that neighbouring invocations read neighbouring keys.
[[nodiscard]] std::vector<Track> make_tracks(const Clip& clip, const PackedSkeleton& skeleton);

/// The last key that is not after `time`, or else the first.
[[nodiscard]] std::uint32_t key_at(const std::vector<float>& times, double time) noexcept;

/// For a track that is not cubic. At the time of a key, it is exactly that key.
[[nodiscard]] glm::vec4 value_at(const Track& track, float time) noexcept;

}  // namespace throng::detail
