#pragma once

#include <cstdint>
#include <span>

#include "render/device/target.hpp"

namespace throng::apps {

/// What a graphics pipeline draws. `motion`, `identities` and `bones` are other looks of the characters.
enum class DrawKind { characters, shadows, motion, identities, bones, landscape, props };

struct DrawPipelineOptions {
  DrawKind kind = DrawKind::characters;
  bool cuts_out = false;                       ///< Whether fragments below the alpha cutoff are dropped.
  std::span<const std::uint32_t> prop_shader;  ///< Props bring their own vertex shader.
};

/// A pipeline for any target whose pass is compatible with this one's. All but the landscape and props read
/// `DrawVertex`s.
[[nodiscard]] Owned<VkPipeline> make_pipeline(const Device& device, VkPipelineLayout layout, const Target& target,
                                              const DrawPipelineOptions& options);

}  // namespace throng::apps
