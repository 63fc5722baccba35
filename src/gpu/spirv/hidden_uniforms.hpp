#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gpu/spirv/instructions.hpp"

namespace throng::detail {

/// Returns the shader rewritten so that lavapipe cannot specialise it on its push constants or uniform buffers.
/// `instructions` are those of `words`.
///
/// Where a branch depends on those alone, lavapipe may build their values into the shader. It then compiles the shader
/// for each dispatch, and frees none of the copies. So each such word is read as `gl_NumWorkGroups.x != 0 ? word : 0`,
/// which is the same value in a form that lavapipe leaves alone.
[[nodiscard]] std::vector<std::uint32_t> hide_uniforms(std::span<const std::uint32_t> words,
                                                       std::span<const spirv::Instruction> instructions);

}  // namespace throng::detail
