#pragma once

#include "render/target.hpp"

namespace throng::apps {

enum class Subject { characters, shadows, landscape };

struct DrawPipelineOptions {
  Subject subject = Subject::characters;
  bool cuts_out = false;  ///< Whether fragments below the alpha cutoff are dropped.
};

/// A pipeline for any target whose pass is compatible with this one's. Characters and shadows read `Corner`s.
[[nodiscard]] Owned<VkPipeline> make_pipeline(const Device& device, VkPipelineLayout layout, const Target& target,
                                              const DrawPipelineOptions& options);

}  // namespace throng::apps
