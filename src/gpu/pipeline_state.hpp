#pragma once

#include <memory>
#include <optional>
#include <string>

#include "throng/gpu/pipeline.hpp"

#include "gpu/gpu.hpp"
#include "gpu/loop_watch.hpp"

namespace throng::detail {

/// A compute pipeline that is retired, not destroyed, when this dies.
struct PipelineState {
  /// `few` promises that no invocation ever loops more than some thousand times.
  enum class Iterations { any, few };

  PipelineState(Gpu& owner, const PipelineOptions& options, Iterations iterations = Iterations::any);

  /// Set by a `Pipeline`. The context's own pipelines must not keep it alive.
  std::shared_ptr<Context> context;
  Gpu& gpu;
  std::string name;
  ComputePipeline handle;
  DeviceObjects::Owner object;
  std::optional<LoopWatch> loop_watch;  ///< Where the driver ends long loops, and the shader has one.
};

}  // namespace throng::detail
