#include "kernel/glsl/expressions.hpp"

#include <map>

#include <fmt/format.h>

#include "kernel/ir/arithmetic.hpp"
#include "kernel/ir/math_functions.hpp"

namespace throng::detail::kernel {
namespace {

using ir::Op;
using ir::Type;

/// `{0}` to `{2}` are the arguments.
std::string_view math_pattern(std::string_view name) {
  static const std::map<std::string_view, std::string_view> patterns{
      {"popcount", "uint(bitCount({0}))"},
      {"multiply_high", "throng_multiply_high({0}, {1})"},
      {"clz", "uint(31 - findMSB({0}))"},
      {"ctz", "min(uint(findLSB({0})), 32u)"},
      {"fabs", "abs({0})"},
      {"floor", "floor({0})"},
      {"ceil", "ceil({0})"},
      {"trunc", "trunc({0})"},
      {"rint", "roundEven({0})"},
      {"fast_divide", "{0} / {1}"},
      {"fast_sqrt", "sqrt({0})"},
      {"fast_inversesqrt", "inversesqrt({0})"},
      {"fast_sin", "sin({0})"},
      {"fast_cos", "cos({0})"},
      {"fast_exp", "exp({0})"},
      {"fast_exp2", "exp2({0})"},
      {"fast_log", "log({0})"},
      {"fast_log2", "log2({0})"},
      {"fast_pow", "pow({0}, {1})"},
      {"fast_fma", "fma({0}, {1}, {2})"}};
  return patterns.at(name);
}

std::string_view operator_pattern(Op op, Type type) {
  const bool is_truth = type == Type::boolean;
  const bool is_wide = ir::size_of(type) == 8;
  switch (op) {
    case Op::negate:
      return "-{0}";
    case Op::complement:
      return is_truth ? "!{0}" : "~{0}";
    case Op::add:
      return "{0} + {1}";
    case Op::subtract:
      return "{0} - {1}";
    case Op::multiply:
      return "{0} * {1}";
    case Op::divide:
      return "{0} / {1}";
    case Op::remainder:
      // GLSL leaves `%` undefined for negative operands, but its `/` rounds towards zero as C++'s does.
      return ir::is_signed(type) ? "{0} - {0} / {1} * {1}" : "{0} % {1}";
    case Op::bit_and:
      return is_truth ? "{0} && {1}" : "{0} & {1}";
    case Op::bit_or:
      return is_truth ? "{0} || {1}" : "{0} | {1}";
    case Op::bit_xor:
      return is_truth ? "{0} != {1}" : "{0} ^ {1}";
    case Op::shift_left:
      return is_wide ? "{0} << ({1} & 63u)" : "{0} << ({1} & 31u)";
    case Op::shift_right:
      return is_wide ? "{0} >> ({1} & 63u)" : "{0} >> ({1} & 31u)";
    case Op::equal:
      return "{0} == {1}";
    case Op::not_equal:
      return "{0} != {1}";
    case Op::less:
      return "{0} < {1}";
    case Op::less_equal:
      return "{0} <= {1}";
    default:
      // `?:` would be a branch.
      return type == Type::pointer ? "mix({2}, {1}, bvec2({0}))" : "mix({2}, {1}, {0})";
  }
}

/// By its bits, since a GPU may compare a subnormal as zero or as itself.
std::string flushed(Type type, const std::string& value, bool least_normal_too) {
  const std::string bits = glsl_bits(type, value);
  if (type == Type::f32)
    return glsl_from_bits(type, fmt::format("throng_flush({}, {:#x}u)", bits, least_normal_too ? 0x800001 : 0x800000));
  return glsl_from_bits(type, fmt::format("throng_flush({}, {})", bits, least_normal_too));
}

/// NVIDIA's own conversion is wrong from 2^32 on, and its signed one is right.
std::string unsigned_from_float(Type type, const std::string& value) {
  const std::string half = glsl_constant(type, type == Type::f32 ? ir::bits_of(0x1p63f) : ir::bits_of(0x1p63));
  return fmt::format("mix(uint64_t(int64_t({0} - {1})) | 1ul << 63, uint64_t(int64_t({0})), {0} < {1})", value, half);
}

}  // namespace

std::string_view glsl_type(Type type) {
  static const std::map<Type, std::string_view> names{
      {Type::boolean, "bool"}, {Type::i32, "int"},   {Type::u32, "uint"},   {Type::i64, "int64_t"},
      {Type::u64, "uint64_t"}, {Type::f32, "float"}, {Type::f64, "double"}, {Type::pointer, "uvec2"}};
  return names.at(type);
}

std::string glsl_constant(Type type, std::uint64_t bits) {
  if (type == Type::boolean) return bits != 0 ? "true" : "false";
  if (type == Type::pointer) return "uvec2(0)";
  if (type == Type::u32) return fmt::format("{}u", bits);
  if (type == Type::i64 || type == Type::u64) return fmt::format("{}({}ul)", glsl_type(type), bits);
  if (type == Type::f64)
    return glsl_from_bits(type, fmt::format("uvec2({:#x}u, {:#x}u)", bits & UINT32_MAX, bits >> 32));
  // glslang reads a double and rounds it, so it is given all of the float's digits.
  if (const auto value = ir::from_bits<float>(bits); type == Type::f32 && (bits == 0 || std::isnormal(value)))
    return fmt::format("({:#})", static_cast<double>(value));
  return glsl_from_bits(type, fmt::format("{}u", bits));
}

std::string glsl_bits(Type type, const std::string& value) {
  if (ir::size_of(type) < 8) return fmt::format("{}({})", type == Type::f32 ? "floatBitsToUint" : "uint", value);
  return type == Type::f64 ? fmt::format("unpackDouble2x32({})", value)
                           : fmt::format("unpackUint2x32(uint64_t({}))", value);
}

std::string glsl_from_bits(Type type, const std::string& bits) {
  if (ir::size_of(type) == 4)
    return fmt::format("{}({})", type == Type::f32 ? "uintBitsToFloat" : glsl_type(type), bits);
  return type == Type::f64 ? fmt::format("packDouble2x32({})", bits)
                           : fmt::format("{}(packUint2x32({}))", glsl_type(type), bits);
}

std::string_view library_function_for(const ir::Instruction& instruction) {
  if (instruction.op == Op::divide && ir::is_float(instruction.type)) return "divide";
  const bool is_library =
      instruction.op == Op::math && ir::find_math_function(instruction.text)->kind == ir::MathFunction::Kind::library;
  return is_library ? std::string_view(instruction.text) : std::string_view();
}

std::string glsl_expression(const ir::Instruction& instruction, Type operand_type,
                            std::span<const std::string> operands) {
  const std::string& a = operands[0];
  const Type type = instruction.type;
  switch (instruction.op) {
    case Op::convert:
      if (ir::is_float(operand_type) && type == Type::u64) return unsigned_from_float(operand_type, a);
      return fmt::format("{}({})", glsl_type(type), a);
    case Op::reinterpret:
      return glsl_from_bits(type, glsl_bits(operand_type, a));
    case Op::low_word:
      return glsl_bits(operand_type, a) + ".x";
    case Op::high_word:
      return glsl_bits(operand_type, a) + ".y";
    case Op::join_words:
      return glsl_from_bits(type, fmt::format("uvec2({}, {})", a, operands[1]));
    case Op::flush:
      return flushed(type, a, instruction.number != 0);
    default:
      const std::string_view pattern =
          instruction.op == Op::math ? math_pattern(instruction.text) : operator_pattern(instruction.op, type);
      return fmt::format(fmt::runtime(pattern), a, operands[std::min<std::size_t>(1, operands.size() - 1)],
                         operands.back());
  }
}

}  // namespace throng::detail::kernel
