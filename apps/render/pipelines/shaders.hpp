#pragma once

#include <cstdint>
#include <span>

#include "render/pipelines/pipelines.hpp"

namespace throng::apps {

/// SPIR-V.
struct Shaders {
  std::span<const std::uint32_t> vertex;
  std::span<const std::uint32_t> fragment;
};

[[nodiscard]] Shaders shaders_for(const DrawPipelineOptions& options);

}  // namespace throng::apps
