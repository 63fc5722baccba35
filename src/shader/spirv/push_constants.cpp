#include <algorithm>
#include <unordered_map>

#include "shader/spirv/passes.hpp"

namespace throng::detail::spirv_passes {
namespace {

/// The variable, and then the indices that lead from it.
using Path = std::vector<Id>;

/// Emits the load of a `type`. Push constants are a few dozen words, which bounds the choices however many indices
/// vary.
Id load_by_constants(Module& module, Id type, Path path) {
  Id composite = module.pointee_of(path[0]);
  for (Id& index : std::span(path).subspan(1)) {
    const std::optional<Id> count = module.is_constant(index) ? std::nullopt : module.count_of(composite);
    if (count && module.is_constant(*count)) {
      const std::uint32_t elements = module.definition(*count).operands[0];
      const Id asked = module.to_uint(index);
      Id chosen = 0;
      for (std::uint32_t i = 0; i < elements; ++i) {
        index = module.uint_constant(i);
        const Id element = load_by_constants(module, type, path);
        if (i == 0) {
          chosen = element;
        } else {
          const Id is_asked = module.emit(Op::equal, module.bool_type(), {asked, index});
          chosen = module.emit(Op::select, type, {is_asked, element, chosen});
        }
      }
      return chosen;
    }
    composite = module.part_of(composite, index);
  }
  const Id pointer =
      module.global(Op::type_pointer, 0, {static_cast<std::uint32_t>(StorageClass::push_constant), type});
  return module.emit(Op::load, type, {module.emit(Op::access_chain, pointer, std::move(path))});
}

}  // namespace

void select_push_constants(Module& module) {
  std::unordered_map<Id, Path> paths;
  const auto varies = [&module](Id index) { return !module.is_constant(index); };
  for (Instruction& instruction : module.take_code()) {
    std::vector<std::uint32_t>& operands = instruction.operands;
    if (instruction.is_access_chain() && module.storage_of(operands[0]) == StorageClass::push_constant) {
      Path path = paths.contains(operands[0]) ? paths.at(operands[0]) : Path{operands[0]};
      for (Id& index : std::span(operands).subspan(1)) {
        path.push_back(index);
        // No load will use the pointer. It stays, since a decoration may name it.
        if (varies(index)) index = module.uint_constant(0);
      }
      paths[instruction.result] = std::move(path);
    } else if (instruction.op == Op::load && paths.contains(operands[0])) {
      if (const Path& path = paths.at(operands[0]); std::any_of(path.begin() + 1, path.end(), varies)) {
        instruction.op = Op::copy_object;
        operands = {load_by_constants(module, instruction.type, path)};
      }
    }
    module.emit(std::move(instruction));
  }
}

}  // namespace throng::detail::spirv_passes
