#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "throng/gpu/pipeline.hpp"

namespace throng::detail::kernel {

/// The pipelines of the kernel layer's own shaders, which all the systems of a world share.
class BuiltInPipelines {
 public:
  /// Makes the pipeline at the first call for this code.
  const Pipeline& get(Context& context, const char* name, std::span<const std::uint32_t> spirv) {
    if (const auto made = pipelines_.find(spirv.data()); made != pipelines_.end()) return made->second;
    return pipelines_.try_emplace(spirv.data(), context, PipelineOptions{.name = name, .spirv = spirv}).first->second;
  }

 private:
  std::map<const std::uint32_t*, Pipeline> pipelines_;
};

}  // namespace throng::detail::kernel
