#include "kernel/glsl/code_writer.hpp"

#include <cstring>
#include <map>
#include <set>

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
constexpr std::string_view math_library_code =
#include "math_library.inc"
    ;

constexpr std::uint64_t unbounded_output = std::uint64_t{1} << 32;

/// What the code of a kernel has, and that of the math library has not.
struct KernelContext {
  const Form& form;
  std::span<const BoundInput> inputs;
};

/// Writes one function of flat code as GLSL statements. Each value is a variable that is declared at the top.
class CodeWriter {
 public:
  CodeWriter(const ir::Module& module, std::string prefix, ShaderWriter& shader, const KernelContext* kernel,
             bool for_lavapipe)
      : module_(module),
        function_(module.functions[0]),
        prefix_(std::move(prefix)),
        shader_(shader),
        kernel_(kernel),
        for_lavapipe_(for_lavapipe) {}

  KernelCode run() {
    const std::uint64_t output = write(function_.body, 0);
    return {declarations_ + text_, output < unbounded_output ? std::optional(output) : std::nullopt};
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }

  std::string declare(std::string_view type, std::string name, std::string_view rest = {}) {
    if (declared_.insert(name).second) declarations_ += fmt::format("{} {}{};\n", type, name, rest);
    return name;
  }

  /// Lavapipe takes a product with a zero that it can see for zero, and a sum with one for the other term, whatever the
  /// float controls say. So it is not shown any float where that is made.
  [[nodiscard]] std::string hidden(Type type, const std::string& value) const {
    return for_lavapipe_ && ir::is_float(type)
               ? glsl_from_bits(type, fmt::format("{} | throng_hidden_zero()", glsl_bits(type, value)))
               : value;
  }

  /// An expression for a value.
  std::string name(Value value) {
    const Instruction& source = function_[value];
    if (source.op == Op::constant) return hidden(source.type, glsl_constant(source.type, source.number));
    if (source.op == Op::argument) return fmt::format("a{}", source.number);
    if (source.op == Op::part) return word_of(source.operands[0], source.number);
    if (source.op == Op::array) return declare("uint", fmt::format("v{}", value), fmt::format("[{}]", source.size / 4));
    if (source.op == Op::table) return table(source.number);
    if (source.op == Op::parameter && input(source).input->is_in_constants()) return input(source).self;
    return declare(glsl_type(source.type), fmt::format("v{}", value),
                   source.op == Op::variable || for_lavapipe_ ? " = " + glsl_constant(source.type, 0) : "");
  }

  std::vector<std::string> names(std::span<const Value> values) {
    std::vector<std::string> all;
    for (const Value value : values) all.push_back(name(value));
    return all;
  }

  std::string word_of(Value invoke, std::uint64_t word) {
    return declare("uint", fmt::format("v{}_{}", invoke, word), for_lavapipe_ ? " = 0u" : "");
  }
  [[nodiscard]] const BoundInput& input(const Instruction& instruction) const {
    return kernel_->inputs[instruction.number];
  }

  [[nodiscard]] std::vector<std::uint32_t> table_words(std::uint64_t number) const {
    const std::vector<std::uint8_t>& bytes = module_.tables[number].bytes;
    std::vector<std::uint32_t> words((bytes.size() + 3) / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
  }

  std::string table(std::uint64_t number) {
    std::string table = fmt::format("{}_table{}", prefix_, number);
    if (declared_.insert(table).second)
      shader_.define(table,
                     fmt::format("const uint {}[] = uint[]({}u);\n", table, fmt::join(table_words(number), "u, ")));
    return table;
  }

  std::string library_function(std::string_view plain, Type type) {
    static const ir::CompiledHeader library = ir::decode(math_library_code);
    std::string function = fmt::format("throng_{}_{}", plain, glsl_type(type));
    if (shader_.has_defined(function)) return function;
    const ir::CompiledKernel& found = *std::ranges::find_if(library.kernels, [&](const ir::CompiledKernel& each) {
      return each.name == plain && each.signature == glsl_type(type);
    });
    std::vector<std::string> parameters(ir::find_math_function(plain)->arguments);
    for (std::size_t i = 0; i < parameters.size(); ++i) parameters[i] = fmt::format("const {} a{}", glsl_type(type), i);
    const KernelCode code = CodeWriter(found.module, function, shader_, nullptr, for_lavapipe_).run();
    shader_.define(function, fmt::format("{} {}({}) {{\n{}}}\n", glsl_type(type), function, fmt::join(parameters, ", "),
                                         code.statements));
    return function;
  }

  /// Has the failures that follow name the instruction's line.
  std::string blame(const Instruction& instruction) {
    if (instruction.position.line == 0) return "throng_line = 0u;";
    const std::string place = fmt::format("{}:{}", module_.files[instruction.position.file], instruction.position.line);
    const auto number = static_cast<std::size_t>(std::ranges::find(shader_.lines, place) - shader_.lines.begin());
    if (number == shader_.lines.size()) shader_.lines.push_back(place);
    return fmt::format("throng_line = {}u;", number < 0xffff ? (number + 1) << 16 : 0);
  }

  /// Returns the most words of output that the region can give. `depth` counts the loops around it.
  std::uint64_t write(const Region& region, int depth) {
    std::uint64_t output = 0;
    for (std::span<const Value> rest = region; !rest.empty(); rest = rest.subspan(1)) {
      const Instruction& instruction = function_[rest[0]];
      const std::uint64_t before = shader_.output_written;
      if (instruction.op == Op::branch) {
        line("if ({}) {{", name(instruction.operands[0]));
        const std::uint64_t first = write(instruction.regions[0], depth);
        line("}} else {{");
        output += std::max(first, write(instruction.regions[1], depth));
        line("}}");
      } else if (instruction.op == Op::loop) {
        output += write_loop(instruction, depth) != 0 ? unbounded_output : 0;
      } else if (!merged_.contains(rest[0])) {
        write_step(rest);
        output += shader_.output_written - before;
      }
    }
    return std::min(output, unbounded_output);
  }

  /// A row that has failed goes on with made-up values, with which a loop might never end.
  std::uint64_t write_loop(const Instruction& loop, int depth) {
    line("{}", kernel_ != nullptr ? "while (throng_active) {" : "for (;;) {");
    // Lavapipe 22.3 goes on computing for rows that have left a loop, and so spoils the values of their last turn. It
    // keeps those that differ by the exit taken, as all do with this one, given that they start as zero.
    if (for_lavapipe_) line("if (throng_hidden_zero() != 0u) break;");
    const std::uint64_t output = write(loop.regions[0], depth + 1);
    line("}}");
    if (kernel_ != nullptr && for_lavapipe_ && depth == 0) {
      line("if (throng_loops_are_cut()) {{ {} {} }}", blame(loop),
           shader_.fault({ErrorCode::limit_exceeded,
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
      return write_access(rest);
    const std::vector<std::string> operands =
        names(instruction.op == Op::exit || instruction.op == Op::part ? Region{} : instruction.operands);
    if (const std::string_view function = library_function_for(instruction); !function.empty()) {
      line("{} = {}({});", name(at), library_function(function, instruction.type), fmt::join(operands, ", "));
    } else if (ir::is_arithmetic(instruction.op)) {
      write_arithmetic(at, operands);
    } else if (instruction.op == Op::exit) {
      line("break;");
    } else if (instruction.op == Op::assign) {
      line("{} = {};", operands[0], operands[1]);
    } else if (instruction.op == Op::read) {
      line("{} = {};", name(at), operands[0]);
    } else if (instruction.op == Op::result) {
      line("return {};", operands[0]);
    } else if (instruction.op == Op::parameter && !input(instruction).input->is_in_constants()) {
      line("{} = {};", name(at), input(instruction).self);
    } else if (instruction.op == Op::check && kernel_ != nullptr) {
      line("if (!{}) {{ {} {} }}", operands[0], blame(instruction),
           shader_.fault({.text = instruction.text}, operands.size() > 1 ? operands[1] : "0u",
                         operands.size() > 2 ? operands[2] : "0u"));
    } else if (instruction.op == Op::invoke) {
      write_invocation(at, operands);
    } else if (instruction.op == Op::print) {
      write_print(instruction);
    }
  }

  void write_arithmetic(Value at, std::span<const std::string> operands) {
    const Instruction& instruction = function_[at];
    const Type from = function_[instruction.operands.back()].type;
    std::string value = glsl_expression(instruction, from, operands);
    if (!ir::is_float(from)) value = hidden(instruction.type, value);
    if (for_lavapipe_ && instruction.op == Op::math && instruction.type == Type::f64 && instruction.text != "fabs") {
      // Of doubles, lavapipe gets `trunc`, `roundEven` and the sign of a zero wrong. A sum with 2^52 has no fraction.
      const std::string size = fmt::format("abs({})", operands[0]);
      if (instruction.text == "trunc") value = fmt::format("floor({})", size);
      if (instruction.text == "rint")
        value =
            fmt::format("mix({0}, {0} + {1} - {1}, {0} < {1})", size, glsl_constant(Type::f64, ir::bits_of(0x1p52)));
      value = fmt::format("{}({}, {})", library_function("copysign", Type::f64), value, operands[0]);
    }
    line("{} = {};", name(at), value);
  }

  void write_print(const Instruction& instruction) {
    if (shader_.prints.empty()) print_buffer_ = shader_.address();
    std::vector<std::string> words{"throng_ordinal", fmt::format("{}u", shader_.prints.size())};
    PrintSite& site = shader_.prints.emplace_back(PrintSite{instruction.text, {}});
    for (const Value number : instruction.operands) {
      const Type type = site.types.emplace_back(function_[number].type);
      const std::string bits = glsl_bits(type, name(number));
      if (ir::size_of(type) == 8) words.push_back(bits + ".x");
      words.push_back(ir::size_of(type) == 8 ? bits + ".y" : bits);
    }
    line("{{ const uint at = throng_open_line({}, {}u, {}u); if (at != 0u) {{", print_buffer_, words.size(),
         print_buffer_words);
    for (std::size_t i = 0; i < words.size(); ++i)
      line("ThrongWords({}).at[at + {}u] = {};", print_buffer_, i, words[i]);
    line("}} }}");
  }

  void write_invocation(Value at, std::span<const std::string> words) {
    const Instruction& instruction = function_[at];
    std::vector<std::string> results;
    if (instruction.type == Type::pointer) results.push_back(name(at));
    for (std::uint32_t i = 0; i < instruction.count; ++i) results.push_back(word_of(at, i));
    const bool is_put = instruction.text == "put";
    if (!is_put) verb_ = instruction.text;
    const auto& [source, self] = input(instruction);
    const std::string statements =
        source->invoke(shader_, {instruction.text, self, words, results, instruction.size, verb_,
                                 is_put ? kernel_->form.components[instruction.size] : nullptr});
    if (!shader_.faults.empty()) line("{}", blame(instruction));
    text_ += statements;
  }

  /// Whether an address is that of device memory, and not an array of words.
  [[nodiscard]] bool is_buffer(Value address) const {
    const Instruction& source = function_[address];
    if (source.op == Op::parameter) return !input(source).input->is_in_constants();
    return source.op != Op::array && source.op != Op::table;
  }

  /// For device memory, an address that is not null.
  std::string base_of(const Instruction& access) {
    const Instruction& source = function_[access.operands[0]];
    const bool is_direct = source.op == Op::parameter || source.op == Op::invoke;
    std::string address = name(access.operands[0]);
    if (!is_buffer(access.operands[0]) || (is_direct && (source.flags & ir::nullable) == 0) || shader_.faults.empty())
      return address;
    return fmt::format("mix({0}, {1}, bvec2(throng_is_null({0})))", address, shader_.spare(access.count));
  }

  [[nodiscard]] bool is_fixed_word(const Instruction& access) const {
    const Instruction& offset = function_[access.operands[1]];
    return access.size == 4 && offset.op == Op::constant && offset.number == 0;
  }

  /// Makes neighbouring words one access of a vector, where they are aligned for that. False if it cannot.
  bool write_merged(std::span<const Value> rest) {
    const Instruction& first = function_[rest[0]];
    const std::uint32_t bytes = first.count % 16 == 0 ? 16 : 8;
    if (first.op == Op::atomic || first.count % 8 != 0 || !is_fixed_word(first) || !is_buffer(first.operands[0]))
      return false;
    std::map<std::uint64_t, Value> lanes;
    for (const Value at : rest.first(std::min<std::size_t>(rest.size(), 64))) {
      const Instruction& next = function_[at];
      if (next.op == first.op && next.operands[0] == first.operands[0] && is_fixed_word(next) &&
          next.number / bytes == first.number / bytes) {
        if (merged_.contains(at) || !lanes.try_emplace(next.number % bytes / 4, at).second) break;
      } else if (first.op == Op::store || !(ir::is_arithmetic(next.op) || next.op == Op::load)) {
        break;
      }
    }
    if (lanes.size() < (first.op == Op::store ? bytes / 4 : 2)) return false;
    const std::string place =
        fmt::format("{}({}).at[{}]", bytes == 16 ? "ThrongQuads" : "ThrongPairs", base_of(first), first.number / bytes);
    std::vector<std::string> parts;
    for (const auto& [lane, at] : lanes) {
      merged_.insert(at);
      parts.push_back(first.op == Op::store ? name(function_[at].operands[2])
                                            : fmt::format("{} = words[{}];", name(at), lane));
    }
    if (first.op == Op::store) {
      line("if (throng_active) {} = uvec{}({});", place, bytes / 4, fmt::join(parts, ", "));
    } else {
      line("{{ const uvec{} words = {}; {} }}", bytes / 4, place, fmt::join(parts, " "));
    }
    return true;
  }

  void write_access(std::span<const Value> rest) {
    if (write_merged(rest)) return;
    const Instruction& access = function_[rest[0]];
    const bool in_buffer = is_buffer(access.operands[0]);
    const std::string offset = fmt::format("({} + {}u)", name(access.operands[1]), access.number);
    const std::string word =
        fmt::format(fmt::runtime(in_buffer ? "ThrongWords({}).at[{} >> 2]" : "{}[{} >> 2]"), base_of(access), offset);
    const std::string field = fmt::format("int({} & 3u) * 8, {}", offset, access.size * 8);
    const bool shares_words = in_buffer && access.count % 4 != 0;
    const std::string narrow = fmt::format("throng_offset({}, {}), {}", base_of(access), offset, access.size * 8);
    if (access.op == Op::load) {
      line("{} = {};", name(rest[0]),
           shares_words       ? fmt::format("throng_load_narrow({})", narrow)
           : access.size == 4 ? word
                              : fmt::format("bitfieldExtract({}, {})", word, field));
      return;
    }
    const std::string value = name(access.operands[2]);
    if (in_buffer) text_ += "if (throng_active) ";
    if (access.op == Op::atomic) {
      const Schema number =
          Schema::scalar(function_[access.operands[2]].type == Type::i32 ? Scalar::int32 : Scalar::uint32);
      line("atomic{:c}{}({}(throng_offset({}, {})).value, {});", access.text[0] & ~0x20, access.text.substr(1),
           shader_.reference(number), base_of(access), offset, value);
    } else if (shares_words) {
      line("throng_store_narrow({}, {});", narrow, value);
    } else {
      line("{} = {};", word, access.size == 4 ? value : fmt::format("bitfieldInsert({}, {}, {})", word, value, field));
    }
  }

  const ir::Module& module_;
  const ir::Function& function_;
  std::string prefix_;
  ShaderWriter& shader_;
  const KernelContext* kernel_;
  bool for_lavapipe_;
  std::string declarations_;
  std::string text_;
  std::set<std::string> declared_;
  std::set<Value> merged_;  // Accesses that an earlier one has made.
  std::string_view verb_;
  std::string print_buffer_;
};

}  // namespace

KernelCode write_code(const Form& form, std::span<const BoundInput> inputs, const Adapter& adapter,
                      ShaderWriter& shader) {
  shader.define("device needs", declare_device_needs(form, adapter));
  shader.define("flat code", flat_code_glsl);
  const KernelContext kernel{form, inputs};
  return CodeWriter(form.module, "throng_kernel", shader, &kernel, adapter.is_lavapipe).run();
}

}  // namespace throng::detail::kernel
