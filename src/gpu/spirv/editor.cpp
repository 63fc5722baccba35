#include "gpu/spirv/editor.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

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

Words words_of(std::string_view text) {
  Words words(text.size() / 4 + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return words;
}

}  // namespace

void Section::add(Op op, std::span<const std::uint32_t> operands) {
  words_.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16 | static_cast<std::uint32_t>(op));
  words_.insert(words_.end(), operands.begin(), operands.end());
}

Editor::Editor(std::span<const std::uint32_t> words, std::span<const Instruction> instructions, std::uint32_t dropped)
    : header_(words.first(header_words)), dropped_(dropped), bound_(words[bound_word]) {
  const auto globals = std::ranges::find_if(instructions, starts_globals);
  const auto functions = std::ranges::find(globals, instructions.end(), Op::function, &Instruction::op);
  old_head_ = {instructions.begin(), globals};
  old_globals_ = {globals, functions};
  old_code_ = {functions, instructions.end()};
  for (const Instruction& instruction : old_globals_) {
    if (instruction.op != Op::variable || instruction.operands[1] != dropped) globals_.add(instruction);
  }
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

void Editor::write_head_for(const Instruction& main, std::uint32_t entry, std::span<const std::uint32_t> variables) {
  constexpr std::uint32_t address_capability = 5347;
  constexpr std::uint32_t address_model = 5348;
  constexpr std::uint32_t version_1_5 = 0x10500;
  constexpr std::ptrdiff_t first_listed = 4;  // After the model, the function and "main".
  head.add(Op::capability, {address_capability});
  bool has_extension = version() >= version_1_5;
  for (const Instruction& instruction : old_head_) {
    const Op op = instruction.op;
    if (op != Op::capability && !std::exchange(has_extension, true))
      head.add(Op::extension, words_of("SPV_KHR_physical_storage_buffer"));
    Words operands(instruction.operands.begin(), instruction.operands.end());
    if (operands.empty() || ((op == Op::name || op == Op::decorate) && operands[0] == dropped_)) continue;
    if (op == Op::memory_model) operands[0] = address_model;
    if ((op == Op::execution_mode || op == Op::execution_mode_id) && operands[0] == main.operands[1])
      operands[0] = entry;
    if (is_compute_main(instruction)) {
      operands[1] = entry;
      operands.erase(std::remove(operands.begin() + first_listed, operands.end(), dropped_), operands.end());
      for (const std::uint32_t variable : variables) {
        if (std::find(operands.begin() + first_listed, operands.end(), variable) == operands.end())
          operands.push_back(variable);
      }
    }
    head.add(op, operands);
  }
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

const Instruction* find_main(std::span<const Instruction> instructions) noexcept {
  const auto entry = std::ranges::find_if(instructions, is_compute_main);
  if (entry == instructions.end()) return nullptr;
  const auto main = std::ranges::find_if(instructions, [&](const Instruction& instruction) {
    return instruction.op == Op::function && instruction.operands.size() == 4 &&
           instruction.operands[1] == entry->operands[1];
  });
  return main != instructions.end() ? &*main : nullptr;
}

}  // namespace throng::detail::spirv
