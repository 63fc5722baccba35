#include "kernel/glsl/code_writer.hpp"

#include "kernel/glsl/access_writer.hpp"
#include "kernel/glsl/command_sites.hpp"
#include "kernel/glsl/device_needs.hpp"
#include "kernel/glsl/expressions.hpp"
#include "kernel/ir/arithmetic.hpp"
#include "kernel/ir/encoding.hpp"
#include "kernel/ir/math_functions.hpp"

namespace throng::detail::kernel {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Region;
using ir::Type;
using ir::Value;

constexpr std::string_view flat_code_glsl =
#include "flat_code.glsl.inc"
    ;
/// One function of the math library, as `throng-embed` compiled it.
struct LibraryFunction {
  std::string_view name;
  std::string_view type;
  std::string_view code;
};
constexpr LibraryFunction math_library[] =
#include "math_library.inc"
    ;

constexpr std::uint64_t unbounded_output = std::uint64_t{1} << 32;

/// Writes one function of flat code as GLSL statements.
class CodeWriter {
 public:
  /// A function of the math library has no form.
  CodeWriter(FunctionText& text, const Form* form, std::map<Value, CommandSites::Site> commands = {})
      : text_(text), function_(text.function), form_(form), commands_(std::move(commands)), accesses_(text) {}

  KernelCode run() {
    const std::uint64_t output = write(function_.body, 0);
    return {text_.whole(), output < unbounded_output ? std::optional(output) : std::nullopt};
  }

 private:
  std::vector<std::string> names(std::span<const Value> values) {
    std::vector<std::string> all;
    for (const Value value : values) all.push_back(text_.name(value));
    return all;
  }

  std::string library_function(std::string_view plain, Type type) {
    std::string function = fmt::format("throng_{}_{}", plain, glsl_type(type));
    if (text_.shader.has_defined(function)) return function;
    const auto is_wanted = [&](const LibraryFunction& each) {
      return each.name == plain && each.type == glsl_type(type);
    };
    ir::CompiledHeader compiled = ir::decode(std::ranges::find_if(math_library, is_wanted)->code);
    compiled.kernels[0].module.functions[0].is_library = true;
    std::vector<std::string> parameters(ir::find_math_function(plain)->arguments);
    for (std::size_t i = 0; i < parameters.size(); ++i) parameters[i] = fmt::format("const {} a{}", glsl_type(type), i);
    FunctionText inner(compiled.kernels[0].module, function, {}, text_.shader, text_.for_lavapipe);
    const KernelCode code = CodeWriter(inner, nullptr).run();
    text_.shader.define(function, fmt::format("{} {}({}) {{\n{}}}\n", glsl_type(type), function,
                                              fmt::join(parameters, ", "), code.statements));
    return function;
  }

  /// Has the failures that follow name the instruction's line.
  std::string blame(const Instruction& instruction) {
    if (instruction.position.line == 0) return "throng_line = 0u;";
    const std::string place =
        fmt::format("{}:{}", text_.module.files[instruction.position.file], instruction.position.line);
    const auto number =
        static_cast<std::size_t>(std::ranges::find(text_.shader.lines, place) - text_.shader.lines.begin());
    if (number == text_.shader.lines.size()) text_.shader.lines.push_back(place);
    return fmt::format("throng_line = {}u;", number < 0xffff ? (number + 1) << 16 : 0);
  }

  /// Returns the most words of output that the region can give. `depth` counts the loops around it.
  std::uint64_t write(const Region& region, int depth) {
    std::uint64_t output = 0;
    for (std::span<const Value> rest = region; !rest.empty(); rest = rest.subspan(1)) {
      const Instruction& instruction = function_[rest[0]];
      const std::uint64_t before = text_.shader.output_written;
      if (instruction.op == Op::branch) {
        text_.line("if ({}) {{", text_.name(instruction.operands[0]));
        const std::uint64_t first = write(instruction.regions[0], depth);
        text_.line("}} else {{");
        output += std::max(first, write(instruction.regions[1], depth));
        text_.line("}}");
      } else if (instruction.op == Op::loop) {
        output += write_loop(instruction, depth) != 0 ? unbounded_output : 0;
      } else {
        write_step(rest);
        output += text_.shader.output_written - before;
      }
    }
    return std::min(output, unbounded_output);
  }

  /// A row that has failed goes on with made-up values, with which a loop might never end.
  std::uint64_t write_loop(const Instruction& loop, int depth) {
    text_.line("{}", form_ != nullptr ? "while (throng_active) {" : "for (;;) {");
    // Lavapipe 22.3 goes on computing for rows that have left a loop, and so spoils the values of their last turn. It
    // keeps those that differ by the exit taken, as all do with this one, given that they start as zero.
    if (text_.for_lavapipe) text_.line("if (throng_hidden_zero() != 0u) break;");
    const std::uint64_t output = write(loop.regions[0], depth + 1);
    text_.line("}}");
    if (form_ != nullptr && text_.for_lavapipe && depth == 0) {
      text_.line(
          "if (throng_loops_are_cut()) {{ {} {} }}", blame(loop),
          text_.shader.fault({ErrorCode::limit_exceeded,
                              "lavapipe cut a loop short, since it allows 65,535 turns for all the loops of eight "
                              "rows; split the work, or run it on_cpu or on a real GPU"}));
    }
    return output;
  }

  /// The first of `rest`, which are the instructions that are left of its region.
  void write_step(std::span<const Value> rest) {
    const Value at = rest[0];
    const Instruction& instruction = function_[at];
    if (instruction.op == Op::load || instruction.op == Op::store || instruction.op == Op::atomic)
      return accesses_.write(rest);
    std::vector<std::string> operands =
        names(instruction.op == Op::exit || instruction.op == Op::part ? Region{} : instruction.operands);
    if (const std::string_view function = library_function_for(instruction); !function.empty()) {
      const std::string call =
          fmt::format("{}({})", library_function(function, instruction.type), fmt::join(operands, ", "));
      text_.line("{} = {};", text_.name(at), text_.hidden(instruction.type, call));
    } else if (ir::is_arithmetic(instruction.op)) {
      write_arithmetic(at, std::move(operands));
    } else if (instruction.op == Op::exit) {
      text_.line("break;");
    } else if (instruction.op == Op::assign) {
      text_.assign(instruction.operands[0], operands[1]);
    } else if (instruction.op == Op::read) {
      text_.line("{} = {};", text_.name(at), operands[0]);
    } else if (instruction.op == Op::result) {
      text_.line("return {};", operands[0]);
    } else if (instruction.op == Op::parameter && !text_.input(instruction).input->is_in_constants()) {
      text_.line("{} = {};", text_.name(at), text_.input(instruction).self);
    } else if (instruction.op == Op::check && form_ != nullptr) {
      text_.line("if (!{}) {{ {} {} }}", operands[0], blame(instruction),
                 text_.shader.fault({.text = instruction.text}, operands.size() > 1 ? operands[1] : "0u",
                                    operands.size() > 2 ? operands[2] : "0u"));
    } else if (instruction.op == Op::invoke) {
      write_invocation(at, operands);
    } else if (instruction.op == Op::print) {
      write_print(instruction);
    }
  }

  /// Whether it flips every bit of an integer, however that is written.
  [[nodiscard]] bool is_complement(const Instruction& instruction) const {
    if (instruction.type == Type::boolean || ir::is_float(instruction.type)) return false;
    const auto is_all_ones = [&](Value each) {
      return function_[each].op == Op::constant && function_[each].number == ir::mask_of(instruction.type);
    };
    return instruction.op == Op::complement ||
           (instruction.op == Op::subtract && is_all_ones(instruction.operands[0])) ||
           (instruction.op == Op::bit_xor && std::ranges::any_of(instruction.operands, is_all_ones));
  }

  /// A float is hidden where it is made, unless it has just been read. So is every 64-bit integer and every complement,
  /// since NVIDIA's driver merges those wrongly with the operations that follow.
  [[nodiscard]] bool must_hide(const Instruction& instruction, Type from) const {
    if (instruction.type == Type::i64 || instruction.type == Type::u64 || is_complement(instruction))
      return !function_.is_library;
    if (!ir::is_float(instruction.type)) return false;
    const Instruction& source = function_[instruction.operands.back()];
    const Op place = source.op == Op::load ? function_[source.operands[0]].op : source.op;
    const bool is_read =
        instruction.op != Op::convert && (place == Op::parameter || place == Op::invoke || place == Op::part);
    return !ir::is_float(from) && !is_read;
  }

  void write_arithmetic(Value at, std::vector<std::string> operands) {
    const Instruction& instruction = function_[at];
    // NVIDIA's driver gives the other zero for a constant that rounds to one, and can miscompile a complement whose
    // operand it foresees.
    if (instruction.text == "rint" || (instruction.op == Op::complement && instruction.type != Type::boolean))
      operands[0] = text_.hidden(instruction.type, operands[0]);
    const Type from = function_[instruction.operands.back()].type;
    // A value among the constants has no address, and is no other.
    const auto is_in_constants = [&](Value each) {
      return function_[each].op == Op::parameter && text_.input(function_[each]).input->is_in_constants();
    };
    std::string value = std::ranges::any_of(instruction.operands, is_in_constants)
                            ? "false"
                            : glsl_expression(instruction, from, operands);
    if (must_hide(instruction, from)) value = text_.hidden(instruction.type, value);
    if (text_.for_lavapipe && instruction.op == Op::math && instruction.type == Type::f64 &&
        instruction.text != "fabs") {
      // Of doubles, lavapipe gets `trunc`, `roundEven` and the sign of a zero wrong. A sum with 2^52 has no fraction.
      const std::string size = fmt::format("abs({})", operands[0]);
      if (instruction.text == "trunc") value = fmt::format("floor({})", size);
      if (instruction.text == "rint")
        value =
            fmt::format("mix({0}, {0} + {1} - {1}, {0} < {1})", size, glsl_constant(Type::f64, ir::bits_of(0x1p52)));
      value = fmt::format("{}({}, {})", library_function("copysign", Type::f64), value, operands[0]);
    }
    text_.line("{} = {};", text_.name(at), value);
  }

  void write_print(const Instruction& instruction) {
    if (text_.shader.prints.empty()) print_buffer_ = text_.shader.address();
    std::vector<std::string> words{"throng_ordinal", fmt::format("{}u", text_.shader.prints.size())};
    PrintSite& site = text_.shader.prints.emplace_back(PrintSite{instruction.text, {}});
    for (const Value number : instruction.operands) {
      const Type type = site.types.emplace_back(function_[number].type);
      const std::string bits = glsl_bits(type, text_.name(number));
      if (ir::size_of(type) == 8) words.push_back(bits + ".x");
      words.push_back(ir::size_of(type) == 8 ? bits + ".y" : bits);
    }
    text_.line("{{ const uint at = throng_open_line({}, {}u, {}u); if (at != 0u) {{", print_buffer_, words.size(),
               print_buffer_words);
    for (std::size_t i = 0; i < words.size(); ++i)
      text_.line("ThrongWords({}).at[at + {}u] = {};", print_buffer_, i, words[i]);
    text_.line("}} }}");
  }

  void write_invocation(Value at, std::span<const std::string> words) {
    const Instruction& instruction = function_[at];
    std::vector<std::string> results;
    if (instruction.type == Type::pointer) results.push_back(text_.name(at));
    for (std::uint32_t i = 0; i < instruction.count; ++i) results.push_back(text_.word_of(at, i));
    const CommandSites::Site site = commands_.contains(at) ? commands_.at(at) : CommandSites::Site{};
    const auto& [source, self] = text_.input(instruction);
    const std::string statements = source->invoke(
        text_.shader, {instruction.text, self, words, results, instruction.size, site.shape, site.first_word});
    if (!text_.shader.faults.empty()) text_.line("{}", blame(instruction));
    text_.line("{}", statements);
  }

  FunctionText& text_;
  const ir::Function& function_;
  const Form* form_;
  std::map<Value, CommandSites::Site> commands_;
  AccessWriter accesses_;
  std::string print_buffer_;
};

}  // namespace

KernelCode write_code(const Form& form, std::span<const BoundInput> inputs, const Adapter& adapter,
                      ShaderWriter& shader) {
  shader.define("device needs", declare_device_needs(form, adapter));
  shader.define("flat code", flat_code_glsl);
  FunctionText text(form.module, "throng_kernel", inputs, shader, adapter.is_lavapipe);
  CommandSites commands = CommandSites::find(form, inputs);
  shader.commands = std::make_shared<ecs::CommandShapes>(std::move(commands.shapes));
  return CodeWriter(text, &form, std::move(commands.by_invoke)).run();
}

}  // namespace throng::detail::kernel
