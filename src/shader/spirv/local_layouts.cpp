#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "shader/spirv/passes.hpp"

namespace throng::detail::spirv_passes {
namespace {

bool is_local(StorageClass storage) {
  return storage == StorageClass::workgroup || storage == StorageClass::invocation || storage == StorageClass::function;
}

bool is_local_pointer_type(const Instruction& type) {
  return type.op == Op::type_pointer && is_local(StorageClass{type.operands[0]});
}

/// The operands of an array or struct type that are the types of its parts.
std::span<const Id> part_types(const Instruction& type) {
  if (type.op == Op::type_array) return std::span(type.operands).first(1);
  return type.op == Op::type_struct ? std::span(type.operands) : std::span<const Id>();
}

/// Changes the type of every value and local variable that has an explicit layout to a copy of that type without one,
/// its twin. Only loads and stores of buffers then use the types with a layout, and each converts with `OpCopyLogical`.
class PlainTypes {
 public:
  explicit PlainTypes(Module& module) : module_(module) {
    for (const Instruction& global : module.globals()) {
      if ((global.op == Op::decorate && global.operands[1] == spirv::array_stride_decoration) ||
          (global.op == Op::member_decorate && global.operands[2] == spirv::offset_decoration)) {
        laid_out_.insert(global.operands[0]);
      }
      // A pointer's stride is for stepping it, and says nothing of where it is kept.
      if (global.op == Op::type_pointer) laid_out_.erase(global.result);
      if (std::ranges::any_of(part_types(global), [this](Id part) { return laid_out_.contains(part); })) {
        laid_out_.insert(global.result);
      }
    }
  }

  [[nodiscard]] bool needed() const {
    return std::ranges::any_of(module_.globals(), [this](const Instruction& global) {
      return is_local_pointer_type(global) && laid_out_.contains(global.operands[1]);
    });
  }

  void run() {
    for (Instruction& global : module_.take_globals()) {
      global.type = plain(global.type);
      if (is_local_pointer_type(global)) global.operands[1] = plain(global.operands[1]);
      if (global.op == Op::type_function) {
        for (Id& type : global.operands) type = plain(type);
      }
      module_.declare(std::move(global));
    }
    for (Instruction& instruction : module_.take_code()) rewrite(std::move(instruction));
  }

 private:
  /// Declares the twin at its first use, which is after the type itself and so after all that both need.
  Id plain(Id type) {
    if (!laid_out_.contains(type)) return type;
    if (const auto known = twins_.find(type); known != twins_.end()) return known->second;
    Instruction twin = module_.definition(type);
    for (Id& part : std::span(twin.operands).first(part_types(twin).size())) part = plain(part);
    twin.result = module_.new_id();
    return twins_[type] = module_.declare(std::move(twin));
  }

  void rewrite(Instruction instruction) {
    std::vector<std::uint32_t>& operands = instruction.operands;
    if (instruction.op == Op::load && laid_out_.contains(module_.pointee_of(operands[0]))) {
      operands = {module_.emit(Op::load, instruction.type, operands)};
      instruction.op = Op::copy_logical;
    } else if (instruction.op == Op::store && laid_out_.contains(module_.pointee_of(operands[0]))) {
      operands[1] = module_.emit(Op::copy_logical, module_.pointee_of(operands[0]), {operands[1]});
    }
    instruction.type = plain(instruction.type);
    module_.emit(std::move(instruction));
  }

  Module& module_;
  std::unordered_set<Id> laid_out_;  // Types with a layout, or with a part that has one.
  std::unordered_map<Id, Id> twins_;
};

}  // namespace

void remove_local_layouts(Module& module) {
  if (PlainTypes types(module); types.needed()) types.run();
}

}  // namespace throng::detail::spirv_passes
