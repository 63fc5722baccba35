#pragma once

#include "throng/gpu/pipeline.hpp"

#include "gpu/gpu.hpp"

namespace throng::detail {

/// A compute pipeline that is retired, not destroyed, when this dies.
struct PipelineState {
  PipelineState(Gpu& owner, const PipelineOptions& options);
  PipelineState(const PipelineState&) = delete;
  PipelineState& operator=(const PipelineState&) = delete;
  ~PipelineState() { gpu.retire(object); }

  Gpu& gpu;
  std::string name;
  VkPipeline handle = VK_NULL_HANDLE;
  OwnedObject object;
};

}  // namespace throng::detail
