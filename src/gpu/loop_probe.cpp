#include "gpu/loop_probe.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <utility>

namespace throng::detail {
namespace {

using spirv::Instruction;
using spirv::offset_decoration;
using spirv::Op;
using Words = std::vector<std::uint32_t>;
using Operands = std::initializer_list<std::uint32_t>;

// Enumerants of the SPIR-V specification.
constexpr std::uint32_t compute_model = 5;
constexpr std::uint32_t uniform_class = 2;
constexpr std::uint32_t address_class = 5349;
constexpr std::uint32_t address_capability = 5347;
constexpr std::uint32_t address_model = 5348;
constexpr std::uint32_t block_decoration = 2;
constexpr std::uint32_t binding_decoration = 33;
constexpr std::uint32_t set_decoration = 34;
constexpr std::uint32_t aligned_access = 2;
constexpr std::uint32_t version_1_4 = 0x10400;
constexpr std::uint32_t version_1_5 = 0x10500;

void emit(Words& to, Op op, std::span<const std::uint32_t> operands) {
  to.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16 | static_cast<std::uint32_t>(op));
  to.insert(to.end(), operands.begin(), operands.end());
}

void emit(Words& to, Op op, Operands operands) { emit(to, op, std::span(operands.begin(), operands.size())); }

bool is_compute_main(const Instruction& instruction) {
  return instruction.op == Op::entry_point && instruction.operands.size() > 2 &&
         instruction.operands[0] == compute_model && spirv::text_of(instruction.operands.subspan(2)) == "main";
}

/// Builds the new entry point, and what it needs in each section of the module.
class ProbeWriter {
 public:
  /// `main` is the shader's `OpFunction`.
  ProbeWriter(std::span<const std::uint32_t> words, std::span<const Instruction> instructions, const Instruction& main)
      : words_(words),
        instructions_(instructions),
        bound_(words[spirv::bound_word]),
        old_entry_(main.operands[1]),
        entry_(bound_++),
        arguments_(bound_++) {
    declare_arguments();
    write_entry(main.operands[0], main.operands[3]);
  }

  [[nodiscard]] Words module() const {
    Words result(words_.begin(), words_.begin() + spirv::header_words);
    result[spirv::bound_word] = bound_;
    emit(result, Op::capability, {address_capability});
    bool has_extension = words_[spirv::version_word] >= version_1_5;
    bool has_decorations = false;
    bool has_globals = false;
    for (const Instruction& instruction : instructions_) {
      if (instruction.op != Op::capability && !std::exchange(has_extension, true)) emit_extension(result);
      if (starts_globals(instruction.op) && !std::exchange(has_decorations, true)) {
        result.insert(result.end(), decorations_.begin(), decorations_.end());
      }
      if (instruction.op == Op::function && !std::exchange(has_globals, true)) {
        result.insert(result.end(), globals_.begin(), globals_.end());
      }
      emit(result, instruction.op, redirected(instruction));
    }
    result.insert(result.end(), code_.begin(), code_.end());
    return result;
  }

 private:
  /// Every type has an opcode in this range, and nothing else of that section but a line number can come first.
  static bool starts_globals(Op op) {
    return op == Op::line || (op >= Op::type_void && op <= Op::type_forward_pointer);
  }

  static void emit_extension(Words& to) {
    constexpr std::string_view name = "SPV_KHR_physical_storage_buffer";
    Words text(name.size() / 4 + 1);
    std::memcpy(text.data(), name.data(), name.size());
    emit(to, Op::extension, text);
  }

  [[nodiscard]] Words redirected(const Instruction& instruction) const {
    Words operands(instruction.operands.begin(), instruction.operands.end());
    if (operands.empty()) return operands;
    const bool is_mode = instruction.op == Op::execution_mode || instruction.op == Op::execution_mode_id;
    if (instruction.op == Op::memory_model) operands[0] = address_model;
    if (is_mode && operands[0] == old_entry_) operands[0] = entry_;
    if (is_compute_main(instruction)) {
      operands[1] = entry_;
      if (words_[spirv::version_word] >= version_1_4) operands.push_back(arguments_);
    }
    return operands;
  }

  std::uint32_t new_type(Op op, Operands operands) {
    Words all{bound_};
    all.insert(all.end(), operands);
    emit(globals_, op, all);
    return bound_++;
  }

  /// For scalars and vectors, which a module may declare only once.
  std::uint32_t unique_type(Op op, Operands operands) {
    const auto found = std::ranges::find_if(instructions_, [&](const Instruction& known) {
      return known.op == op && !known.operands.empty() && std::ranges::equal(known.operands.subspan(1), operands);
    });
    return found != instructions_.end() ? found->operands[0] : new_type(op, operands);
  }

  std::uint32_t constant(std::uint32_t number) {
    emit(globals_, Op::constant, {uint_, bound_, number});
    return bound_++;
  }

  std::uint32_t value(Op op, std::uint32_t type, Operands operands) {
    Words all{type, bound_};
    all.insert(all.end(), operands);
    emit(code_, op, all);
    return bound_++;
  }

  std::uint32_t argument(std::uint32_t member, std::uint32_t type) {
    const std::uint32_t pointer = new_type(Op::type_pointer, {uniform_class, type});
    return value(Op::load, type, {value(Op::access_chain, pointer, {arguments_, constant(member)})});
  }

  void declare_arguments() {
    uint_ = unique_type(Op::type_int, {32, 0});
    uvec2_ = unique_type(Op::type_vector, {uint_, 2});
    const std::uint32_t block = new_type(Op::type_struct, {uvec2_, uint_, uint_});
    const std::uint32_t pointer = new_type(Op::type_pointer, {uniform_class, block});
    emit(globals_, Op::variable, {pointer, arguments_, uniform_class});
    emit(decorations_, Op::decorate, {block, block_decoration});
    emit(decorations_, Op::member_decorate, {block, 0, offset_decoration, offsetof(LoopProbeArguments, report_to)});
    emit(decorations_, Op::member_decorate, {block, 1, offset_decoration, offsetof(LoopProbeArguments, report)});
    emit(decorations_, Op::member_decorate, {block, 2, offset_decoration, offsetof(LoopProbeArguments, trips)});
    emit(decorations_, Op::decorate, {arguments_, set_decoration, 0});
    emit(decorations_, Op::decorate, {arguments_, binding_decoration, 0});
  }

  /// main(); uint done = 0; do ++done; while (done < trips); if (done != trips) *report_to = report;
  void write_entry(std::uint32_t void_type, std::uint32_t function_type) {
    const std::uint32_t bool_type = unique_type(Op::type_bool, {});
    const std::uint32_t start = bound_++;
    const std::uint32_t loop = bound_++;
    const std::uint32_t after_loop = bound_++;
    const std::uint32_t report = bound_++;
    const std::uint32_t end = bound_++;
    const std::uint32_t done = bound_++;

    emit(code_, Op::function, {void_type, entry_, 0, function_type});
    emit(code_, Op::label, {start});
    value(Op::function_call, void_type, {old_entry_});
    const std::uint32_t trips = argument(2, uint_);
    emit(code_, Op::branch, {loop});

    emit(code_, Op::label, {loop});
    const std::uint32_t before = value(Op::phi, uint_, {constant(0), start, done, loop});
    emit(code_, Op::add, {uint_, done, before, constant(1)});
    const std::uint32_t goes_on = value(Op::less_than, bool_type, {done, trips});
    emit(code_, Op::loop_merge, {after_loop, loop, 0});
    emit(code_, Op::branch_conditional, {goes_on, loop, after_loop});

    emit(code_, Op::label, {after_loop});
    const std::uint32_t ran_short = value(Op::not_equal, bool_type, {done, trips});
    emit(code_, Op::selection_merge, {end, 0});
    emit(code_, Op::branch_conditional, {ran_short, report, end});

    emit(code_, Op::label, {report});
    const std::uint32_t pointer = new_type(Op::type_pointer, {address_class, uint_});
    const std::uint32_t target = value(Op::bitcast, pointer, {argument(0, uvec2_)});
    emit(code_, Op::store, {target, argument(1, uint_), aligned_access, 4});
    emit(code_, Op::branch, {end});

    emit(code_, Op::label, {end});
    emit(code_, Op::return_void, Operands{});
    emit(code_, Op::function_end, Operands{});
  }

  std::span<const std::uint32_t> words_;
  std::span<const Instruction> instructions_;
  std::uint32_t bound_;  // The next free id.
  std::uint32_t old_entry_;
  std::uint32_t entry_;
  std::uint32_t arguments_;
  std::uint32_t uint_ = 0;
  std::uint32_t uvec2_ = 0;
  Words decorations_;
  Words globals_;
  Words code_;
};

}  // namespace

std::vector<std::uint32_t> add_loop_probe(std::span<const std::uint32_t> words,
                                          std::span<const spirv::Instruction> instructions) {
  const auto entry = std::ranges::find_if(instructions, is_compute_main);
  if (entry == instructions.end()) return {};
  const auto main = std::ranges::find_if(instructions, [&](const Instruction& instruction) {
    return instruction.op == Op::function && instruction.operands.size() == 4 &&
           instruction.operands[1] == entry->operands[1];
  });
  return main != instructions.end() ? ProbeWriter(words, instructions, *main).module() : Words();
}

}  // namespace throng::detail
