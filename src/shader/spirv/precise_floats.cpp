#include <set>

#include "shader/spirv/passes.hpp"

namespace throng::detail::spirv_passes {

void make_floats_precise(Module& module) {
  std::set<Id> results;
  for (const Instruction& instruction : module.code()) {
    const Op op = instruction.op;
    if (op == Op::f_negate || op == Op::f_add || op == Op::f_subtract || op == Op::f_multiply)
      results.insert(instruction.result);
  }
  for (const Instruction& global : module.globals()) {
    if (global.op == Op::decorate && global.operands[1] == spirv::no_contraction_decoration)
      results.erase(global.operands[0]);
  }
  // Decorations stand before the types, of which `main`'s result is the first.
  for (Instruction& global : module.take_globals()) {
    if (global.op == Op::type_void) {
      for (const Id result : results)
        module.declare({.op = Op::decorate, .operands = {result, spirv::no_contraction_decoration}});
    }
    module.declare(std::move(global));
  }
}

}  // namespace throng::detail::spirv_passes
