#include "kernel/interpreter/lifetimes.hpp"

namespace throng::detail::kernel {

Lifetimes::Lifetimes(const ir::Function& function)
    : function_(function),
      escapes_(function.instructions.size()),
      last_use_(escapes_.size(), ir::no_value),
      ending_(escapes_.size()),
      depths_(escapes_.size(), closed) {
  // Owners are known only once all that escapes is.
  walk(function.body);
  walk(function.body);
  for (ir::Value value = 0; value < last_use_.size(); ++value) {
    if (last_use_[value] != ir::no_value && !escapes_[value] && owner(value) == value)
      ending_[last_use_[value]].push_back(value);
  }
}

ir::Value Lifetimes::owner(ir::Value value) const {
  const ir::Instruction& instruction = function_[value];
  if (instruction.op != ir::Op::reinterpret && instruction.op != ir::Op::part) return value;
  const ir::Value whole = instruction.operands.front();
  return escapes_[value] || escapes_[whole] ? value : owner(whole);
}

void Lifetimes::walk(const ir::Region& region) {
  const auto depth = static_cast<std::uint32_t>(path_.size());
  path_.emplace_back();
  for (const ir::Value value : region) {
    path_.back() = last_use_[value] = value;
    for (const ir::Value operand : function_[value].operands) {
      if (depths_[operand] == closed) escapes_[operand] = true;
      if (const ir::Value held = owner(operand); depths_[held] != closed) last_use_[held] = path_[depths_[held]];
    }
    depths_[value] = depth;
    for (const ir::Region& inner : function_[value].regions) walk(inner);
  }
  for (const ir::Value value : region) depths_[value] = closed;
  path_.pop_back();
}

}  // namespace throng::detail::kernel
