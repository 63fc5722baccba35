#include <algorithm>
#include <unordered_set>
#include <utility>

#include "shader/spirv/passes.hpp"

namespace throng::detail::spirv_passes {

void leave_loops_after_failure(Module& module) {
  const Id test = module.find_named("throng_has_failed(");
  if (test == 0) return;
  const auto is_test = [test](const Instruction& instruction) { return instruction.result == test; };
  // Every invocation must reach a barrier as often as the others.
  if (std::find_if(std::ranges::find_if(module.code(), is_test), module.code().end(),
                   [](const Instruction& later) { return later.op == Op::control_barrier; }) != module.code().end()) {
    return;
  }

  bool covered = false;
  Id result_type = 0;
  Id block = 0;
  Id failed = 0;  // Between a loop's declaration and the branch that follows it.
  std::unordered_set<Id> exits;
  Id exit = 0;
  for (Instruction& instruction : module.take_code()) {
    covered = covered || is_test(instruction);
    if (instruction.op == Op::function) result_type = instruction.type;
    if (instruction.op == Op::label) block = instruction.result;
    if (covered && instruction.op == Op::loop_merge) {
      failed = module.emit(Op::function_call, module.bool_type(), {test});
      exits.insert(exit = instruction.operands[0]);
    } else if (const Id condition = std::exchange(failed, 0); condition != 0 && instruction.op == Op::branch) {
      instruction = {.op = Op::branch_conditional, .operands = {condition, exit, instruction.operands[0]}};
    } else if (instruction.op == Op::unreachable && exits.contains(block)) {
      // The loop had no way out but `return`.
      instruction =
          module.definition(result_type).op == Op::type_void
              ? Instruction{.op = Op::return_void}
              : Instruction{.op = Op::return_value, .operands = {module.global(Op::constant_null, result_type, {})}};
    }
    module.emit(std::move(instruction));
  }
}

}  // namespace throng::detail::spirv_passes
