#pragma once

#include <memory>
#include <optional>
#include <string>

#include "throng/gpu/pipeline.hpp"

#include "gpu/gpu.hpp"
#include "gpu/loop_watch.hpp"

namespace throng::detail {

/// The pipeline that runs several dispatches of `pipeline` at once, as `add_lanes` describes. It is made at the first
/// call, and lasts as long as the other. Null if the shader cannot be run so.
[[nodiscard]] VkPipeline pipeline_for_lanes(Gpu& gpu, const ComputePipeline& pipeline);

/// A compute pipeline: the private state of a `Pipeline`, and what the library's built-in shaders use directly. The
/// Vulkan object is destroyed only after the commands that use it have finished.
struct PipelineState {
  /// `few` promises that no invocation loops more than some thousand times, so the shader needs no `LoopWatch`.
  enum class Iterations { any, few };

  PipelineState(Gpu& owner, const PipelineOptions& options, Iterations iterations = Iterations::any);

  /// Set by a user's `Pipeline`. The context's own pipelines must not keep it alive.
  std::shared_ptr<Context> context;
  Gpu& gpu;
  std::string name;
  ComputePipeline handle;
  DeviceObjects::Owner object;
  std::optional<LoopWatch> loop_watch;  ///< Where the driver ends long loops, and the shader has one.
};

}  // namespace throng::detail
