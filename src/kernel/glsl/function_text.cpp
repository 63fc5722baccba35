#include "kernel/glsl/function_text.hpp"

#include <cstring>

#include "kernel/glsl/expressions.hpp"
#include "kernel/ir/arithmetic.hpp"

namespace throng::detail::kernel {
namespace {

/// The same number, unknown to any compiler. `throng_hidden_zero` would not do: a loop that tests it gives it away.
std::string unknowable(ir::Type type, const std::string& value) {
  return glsl_from_bits(type, fmt::format("{} | (gl_NumWorkGroups.x >> 31)", glsl_bits(type, value)));
}

/// Lavapipe makes a choice between -1.0 and 0, or 1.0 and -0.0, into arithmetic that gives the other zero. It goes by
/// their bits, so integers that have those bits are changed too.
bool misleads_lavapipe(std::uint64_t bits) { return bits == ir::bits_of(-1.0f) || bits == ir::bits_of(-0.0f); }

/// NVIDIA's compiler can crash on a `bool` that is carried round a loop.
bool is_kept_as_word(const ir::Function& function, const ir::Instruction& value) {
  return !function.is_library && value.op == ir::Op::variable && value.type == ir::Type::boolean;
}

}  // namespace

std::string FunctionText::declare(std::string_view type, std::string variable, std::string_view rest) {
  if (declared_.insert(variable).second) declarations_ += fmt::format("{} {}{};\n", type, variable, rest);
  return variable;
}

std::string FunctionText::hidden(ir::Type type, const std::string& value) const {
  return for_lavapipe || !function.is_library ? unknowable(type, value) : value;
}

std::string FunctionText::constant(ir::Type type, std::uint64_t bits) const {
  const std::string text = glsl_constant(type, bits);
  const bool is_zero = ir::is_float(type) && (bits & ir::mask_of(type) >> 1) == 0;
  const bool misleads = for_lavapipe && (ir::is_float(type) || (ir::size_of(type) == 4 && misleads_lavapipe(bits)));
  return is_zero || misleads ? hidden(type, text) : text;
}

std::string FunctionText::name(ir::Value value) {
  using ir::Op;
  const ir::Instruction& source = function[value];
  if (source.op == Op::constant) return constant(source.type, source.number);
  if (source.op == Op::argument) return fmt::format("a{}", source.number);
  if (source.op == Op::part) return word_of(source.operands[0], source.number);
  if (source.op == Op::array) return declare("uint", fmt::format("v{}", value), fmt::format("[{}]", source.size / 4));
  if (source.op == Op::table) return table(source.number);
  if (source.op == Op::parameter && input(source).input->is_in_constants()) return input(source).self;
  if (is_kept_as_word(function, source))
    return fmt::format("({} != 0u)", declare("uint", fmt::format("v{}", value), " = 0u"));
  return declare(glsl_type(source.type), fmt::format("v{}", value), " = " + glsl_constant(source.type, 0));
}

void FunctionText::assign(ir::Value variable, const std::string& value) {
  (void)name(variable);
  line("v{} = {};", variable, is_kept_as_word(function, function[variable]) ? hidden(ir::Type::u32, value) : value);
}

std::string FunctionText::table(std::uint64_t number) {
  std::string array = fmt::format("{}_table{}", prefix_, number);
  if (shader.has_defined(array)) return array;
  const std::vector<std::uint8_t>& bytes = module.tables[number].bytes;
  std::vector<std::uint32_t> words((bytes.size() + 3) / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  shader.define(array, fmt::format("const uint {}[] = uint[]({}u);\n", array, fmt::join(words, "u, ")));
  return array;
}

}  // namespace throng::detail::kernel
