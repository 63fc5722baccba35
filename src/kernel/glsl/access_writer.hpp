#pragma once

#include "kernel/glsl/function_text.hpp"

namespace throng::detail::kernel {

/// Writes the loads, stores and atomics of one function of flat code as GLSL. It deals only in 32-bit words, so a
/// device needs no feature for narrow fields, and it joins neighbouring words into vectors.
class AccessWriter {
 public:
  explicit AccessWriter(FunctionText& text);

  /// The first of `rest`, which are the instructions that are left of its region.
  void write(std::span<const ir::Value> rest);

 private:
  void note_loops(const ir::Region& region, ir::Value loop);
  /// Whether an address is that of device memory, and not an array of words.
  [[nodiscard]] bool is_buffer(ir::Value address) const;
  [[nodiscard]] bool may_be_null(ir::Value address, ir::Value user) const;
  /// For device memory, an address that is not null.
  std::string base_of(ir::Value access);
  [[nodiscard]] bool is_fixed_word(const ir::Instruction& access) const;
  /// Makes neighbouring words one access of a vector, where they are aligned for that. False if it cannot.
  bool write_merged(std::span<const ir::Value> rest);

  FunctionText& text_;
  const ir::Function& function_;
  std::vector<ir::Value> loops_;  // The innermost round each instruction.
  std::set<ir::Value> merged_;    // Accesses that an earlier one has made.
};

}  // namespace throng::detail::kernel
