#pragma once

#include <span>
#include <string>
#include <string_view>

#include "throng/anim/rig.hpp"

#include "anim/clip/track.hpp"

namespace throng::detail {

/// A clip in the form that both processors sample.
struct PackedClip {
  ClipInfo info;
  Quads blob;  ///< As sampling/cursor.glsl describes it.
};

/// `tracks` are those of `clip`, and `event_names` are sorted.
[[nodiscard]] PackedClip pack_clip(const Clip& clip, std::span<const Track> tracks, const PackedSkeleton& skeleton,
                                   std::span<const std::string> event_names, std::string_view subject);

}  // namespace throng::detail
