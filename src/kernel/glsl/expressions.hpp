#pragma once

#include <span>
#include <string>

#include "kernel/ir/form.hpp"

// Flat code's arithmetic in GLSL. Every rule in which that differs from C++ is here.
namespace throng::detail::kernel {

[[nodiscard]] std::string_view glsl_type(ir::Type type);
[[nodiscard]] std::string glsl_constant(ir::Type type, std::uint64_t bits);
/// The `uint` or the `uvec2` with a number's bits.
[[nodiscard]] std::string glsl_bits(ir::Type type, const std::string& value);
[[nodiscard]] std::string glsl_from_bits(ir::Type type, const std::string& bits);

/// The function of the math library that computes an instruction, or nothing if GLSL can.
[[nodiscard]] std::string_view library_function_for(const ir::Instruction& instruction);

/// Any other arithmetic instruction, given its operands and the type of the last. It may call `flat_code.glsl`.
[[nodiscard]] std::string glsl_expression(const ir::Instruction& instruction, ir::Type operand_type,
                                          std::span<const std::string> operands);

}  // namespace throng::detail::kernel
