#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "throng/shader/compiler.hpp"

namespace throng::detail::spirv_passes {

/// From glslang's output for `source` to what drivers get: checked if that was asked for, optimised, and mended where
/// glslang or the optimiser break Vulkan's rules.
[[nodiscard]] std::vector<std::uint32_t> finish(std::span<const std::uint32_t> words, const ShaderSource& source);

}  // namespace throng::detail::spirv_passes
