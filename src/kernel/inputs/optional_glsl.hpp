#pragma once

#include "kernel/glsl/shader_writer.hpp"

// The GLSL of a value that a row may lack: that of an `Optional`, a `Via` or an `Up`.
namespace throng::detail::kernel {

/// What `Input::write` returns, for a value at the address `at` unless `present` is null.
std::string write_optional(ShaderWriter& shader, const std::string& type, const ecs::ComponentState& component,
                           const std::string& present, const std::string& at);

/// `has`, or the check that `get` makes.
std::string invoke_optional(ShaderWriter& shader, const ecs::ComponentState& component, const Invocation& call);

}  // namespace throng::detail::kernel
