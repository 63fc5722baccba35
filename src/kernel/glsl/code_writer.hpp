#pragma once

#include "gpu/device/adapter.hpp"
#include "kernel/glsl/form.hpp"
#include "kernel/glsl/shader_writer.hpp"

namespace throng::detail::kernel {

/// One parameter of a kernel, and what its `Input::write` returned. A filter has neither.
struct BoundInput {
  const Input* input = nullptr;
  std::string self;
};

/// A kernel's flat code in GLSL.
struct KernelCode {
  std::string statements;                     ///< For one row.
  std::optional<std::uint64_t> output_bound;  ///< The most words of records that they can write, if that is known.
};

/// Adds to the shader the functions and tables that the statements use.
[[nodiscard]] KernelCode write_code(const Form& form, std::span<const BoundInput> inputs, const Adapter& adapter,
                                    ShaderWriter& shader);

}  // namespace throng::detail::kernel
