#include <algorithm>

#include "shader/spirv/passes.hpp"

namespace throng::detail::spirv_passes {
namespace {

std::uint32_t largest_scalar_bytes(const Module& module, Id type_id) {
  const Instruction& type = module.definition(type_id);
  if (type.op == Op::type_int || type.op == Op::type_float) return type.operands[0] / 8;
  if (type.op == Op::type_pointer) return 8;
  if (type.op != Op::type_struct) return largest_scalar_bytes(module, type.operands[0]);
  std::uint32_t largest = 1;
  for (const Id member : type.operands) largest = std::max(largest, largest_scalar_bytes(module, member));
  return largest;
}

}  // namespace

void correct_store_alignments(Module& module) {
  for (Instruction& instruction : module.take_code()) {
    std::vector<std::uint32_t>& operands = instruction.operands;
    if (instruction.op == Op::store && operands.size() > 3 && (operands[2] & spirv::aligned_access) != 0) {
      // Only such stores have a chain that starts from another.
      const Instruction& pointer = module.definition(operands[0]);
      if (pointer.is_access_chain() && module.definition(pointer.operands[0]).is_access_chain()) {
        operands[3] = largest_scalar_bytes(module, module.pointee_of(operands[0]));
      }
    }
    module.emit(std::move(instruction));
  }
}

}  // namespace throng::detail::spirv_passes
