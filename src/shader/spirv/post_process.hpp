#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "throng/shader/compiler.hpp"

namespace throng::detail::spirv_passes {

/// Turns glslang's output for `source` into the SPIR-V that drivers get: it adds index checks if they were asked for,
/// optimises, and repairs the places where glslang or the optimiser break Vulkan's rules.
[[nodiscard]] std::vector<std::uint32_t> post_process(std::span<const std::uint32_t> words, const ShaderSource& source);

}  // namespace throng::detail::spirv_passes
