#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace throng {

/// Throws if `spirv` reaches a table or a crowd through the GLSL of a Throng with another layout of memory. `Pipeline`
/// does this by itself; call it for shaders that go into pipelines of your own. `name` is what the error calls it.
void check_shader_layout(std::span<const std::uint32_t> spirv, std::string_view name);

}  // namespace throng
