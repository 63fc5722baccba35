#pragma once

#include <cstdint>
#include <string_view>

#include "core/fail.hpp"

// docs/animation.md lists these. Those on counts keep each shader invocation under the 65,535 loop iterations after
// which some drivers silently give up.
namespace throng::detail {

inline constexpr std::uint64_t max_nodes = 65'536;
inline constexpr std::uint64_t max_matrices = 1 << 18;
inline constexpr std::uint64_t max_skin_joints = 65'536;
inline constexpr std::uint64_t max_morph_weights = 16'384;
inline constexpr std::uint64_t max_influences = 1024;
inline constexpr std::uint64_t max_parts = 1 << 20;
inline constexpr std::uint64_t max_vertices = 1 << 25;
inline constexpr std::uint64_t max_deformations = 1 << 28;
inline constexpr std::uint64_t max_clips = 65'535;
inline constexpr std::uint64_t max_masks = 255;
inline constexpr std::uint64_t max_clip_events = 4096;
inline constexpr std::uint64_t max_clips_times_nodes = 1 << 25;
inline constexpr std::uint64_t max_blob_bytes = 1 << 30;
inline constexpr std::uint64_t max_key_seconds = 1'000'000;

/// Of one rig in one crowd.
inline constexpr std::uint32_t max_characters = 1 << 26;

inline void check_limit(std::string_view subject, std::string_view what, std::uint64_t count, std::uint64_t limit) {
  if (count > limit) {
    fail(ErrorCode::limit_exceeded, "{}: {} {}, and a rig can have {}; split or simplify the model", subject, count,
         what, limit);
  }
}

}  // namespace throng::detail
