#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gpu/spirv/instructions.hpp"

namespace throng::detail {

/// Where a branch depends on push constants or a uniform buffer alone, lavapipe may build their values into the shader.
/// It then compiles the shader for each dispatch, and frees none of the copies. This returns the shader with each such
/// word taken as `gl_NumWorkGroups.x != 0 ? word : 0`, which is the same value from a source that lavapipe leaves
/// alone. `instructions` are those of `words`.
[[nodiscard]] std::vector<std::uint32_t> hide_uniforms(std::span<const std::uint32_t> words,
                                                       std::span<const spirv::Instruction> instructions);

}  // namespace throng::detail
