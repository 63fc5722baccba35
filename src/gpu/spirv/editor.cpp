#include "gpu/spirv/editor.hpp"

#include <algorithm>

namespace throng::detail::spirv {
namespace {

/// Every type has an opcode in this range, and nothing else of that section but a line number can come first.
bool starts_globals(const Instruction& instruction) {
  return instruction.op == Op::line || (instruction.op >= Op::type_void && instruction.op <= Op::type_forward_pointer);
}

Words joined(Words first, std::initializer_list<std::uint32_t> rest) {
  first.insert(first.end(), rest);
  return first;
}

}  // namespace

void Section::add(Op op, std::span<const std::uint32_t> operands) {
  words_.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16 | static_cast<std::uint32_t>(op));
  words_.insert(words_.end(), operands.begin(), operands.end());
}

Editor::Editor(std::span<const std::uint32_t> words, std::span<const Instruction> instructions)
    : header_(words.first(header_words)), bound_(words[bound_word]) {
  const auto globals = std::ranges::find_if(instructions, starts_globals);
  const auto functions = std::ranges::find(globals, instructions.end(), Op::function, &Instruction::op);
  old_head_ = {instructions.begin(), globals};
  old_globals_ = {globals, functions};
  old_code_ = {functions, instructions.end()};
  for (const Instruction& instruction : old_globals_) globals_.add(instruction);
}

std::uint32_t Editor::new_type(Op op, std::initializer_list<std::uint32_t> operands) {
  globals_.add(op, joined({bound_}, operands));
  return new_id();
}

std::uint32_t Editor::new_global(Op op, std::uint32_t type, std::initializer_list<std::uint32_t> operands) {
  globals_.add(op, joined({type, bound_}, operands));
  return new_id();
}

std::uint32_t Editor::new_value(Op op, std::uint32_t type, std::initializer_list<std::uint32_t> operands) {
  code.add(op, joined({type, bound_}, operands));
  return new_id();
}

std::uint32_t Editor::unique_type(Op op, std::initializer_list<std::uint32_t> operands) {
  const auto found = std::ranges::find_if(old_globals_, [&](const Instruction& known) {
    return known.op == op && !known.operands.empty() && std::ranges::equal(known.operands.subspan(1), operands);
  });
  return found != old_globals_.end() ? found->operands[0] : new_type(op, operands);
}

Words Editor::module() const {
  Words result(header_.begin(), header_.end());
  result[bound_word] = bound_;
  for (const Section* section : {&head, &globals_, &code}) {
    result.insert(result.end(), section->words().begin(), section->words().end());
  }
  return result;
}

bool is_compute_main(const Instruction& instruction) noexcept {
  constexpr std::uint32_t compute_model = 5;
  return instruction.op == Op::entry_point && instruction.operands.size() > 2 &&
         instruction.operands[0] == compute_model && text_of(instruction.operands.subspan(2)) == "main";
}

}  // namespace throng::detail::spirv
