#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "gpu/spirv/instructions.hpp"

namespace throng::detail::spirv {

using Words = std::vector<std::uint32_t>;

/// Collects the instructions of one section of a SPIR-V module, encoded as words.
class Section {
 public:
  void add(Op op, std::span<const std::uint32_t> operands);
  void add(Op op, std::initializer_list<std::uint32_t> operands) { add(op, {operands.begin(), operands.size()}); }
  void add(const Instruction& instruction) { add(instruction.op, instruction.operands); }
  [[nodiscard]] const Words& words() const noexcept { return words_; }

 private:
  Words words_;
};

/// Builds a changed copy of a compute shader's SPIR-V, for lanes and for lavapipe. The old types, constants and
/// variables are copied for the caller, which itself fills `head` and `code` from `old_head` and `old_code`.
///
/// The shader layer's `Module` does more, but needs SPIRV-Tools, which a program with only precompiled shaders does not
/// link.
class Editor {
 public:
  /// `instructions` are those of `words`, and both must outlive the editor. The variable `dropped` is left out.
  Editor(std::span<const std::uint32_t> words, std::span<const Instruction> instructions, std::uint32_t dropped = 0);

  /// Everything before the first type: capabilities, entry points, names and decorations.
  [[nodiscard]] std::span<const Instruction> old_head() const noexcept { return old_head_; }
  [[nodiscard]] std::span<const Instruction> old_globals() const noexcept { return old_globals_; }
  [[nodiscard]] std::span<const Instruction> old_code() const noexcept { return old_code_; }
  [[nodiscard]] std::uint32_t version() const noexcept { return header_[version_word]; }

  [[nodiscard]] std::uint32_t new_id() noexcept { return bound_++; }
  /// These add an instruction and give its id.
  std::uint32_t new_type(Op op, std::initializer_list<std::uint32_t> operands);
  std::uint32_t new_global(Op op, std::uint32_t type, std::initializer_list<std::uint32_t> operands);
  std::uint32_t new_value(Op op, std::uint32_t type, std::initializer_list<std::uint32_t> operands);
  /// For scalars and vectors, which a module may declare only once: the old type, or else a new one.
  std::uint32_t unique_type(Op op, std::initializer_list<std::uint32_t> operands);

  /// Fills `head` for a module that reaches memory by address, and starts at `entry` in place of `main`. `variables`
  /// are the new ones that the entry point must list.
  void write_head_for(const Instruction& main, std::uint32_t entry, std::span<const std::uint32_t> variables);

  [[nodiscard]] Words module() const;

  Section head;  ///< New decorations go at its end.
  Section code;

 private:
  std::span<const std::uint32_t> header_;
  std::span<const Instruction> old_head_;
  std::span<const Instruction> old_globals_;
  std::span<const Instruction> old_code_;
  std::uint32_t dropped_;
  std::uint32_t bound_;  // The next free id.
  Section globals_;
};

/// Whether it declares the entry point that a pipeline runs.
[[nodiscard]] bool is_compute_main(const Instruction& instruction) noexcept;
/// The `OpFunction` of that entry point, or null.
[[nodiscard]] const Instruction* find_main(std::span<const Instruction> instructions) noexcept;

}  // namespace throng::detail::spirv
