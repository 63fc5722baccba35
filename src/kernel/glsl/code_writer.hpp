#pragma once

#include "gpu/device/adapter.hpp"
#include "kernel/glsl/form.hpp"
#include "kernel/glsl/function_text.hpp"

namespace throng::detail::kernel {

/// A kernel's flat code in GLSL.
struct KernelCode {
  std::string statements;                     ///< For one row.
  std::optional<std::uint64_t> output_bound;  ///< The most words of records that they can write, if that is known.
};

/// Adds to the shader the functions and tables that the statements use.
[[nodiscard]] KernelCode write_code(const Form& form, std::span<const BoundInput> inputs, const Adapter& adapter,
                                    ShaderWriter& shader);

}  // namespace throng::detail::kernel
