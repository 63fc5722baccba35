#include <unordered_map>

#include "shader/spirv/passes.hpp"

namespace throng::detail::spirv_passes {
namespace {

bool writes_through_pointer(Op op) {
  return op == Op::store || (op >= Op::atomic_store && op <= Op::atomic_xor) || op == Op::atomic_f_min ||
         op == Op::atomic_f_max || op == Op::atomic_f_add;
}

/// Rewrites a module's code so that each run-time index goes through the checker, and a write by a bad one is skipped.
class IndexChecks {
 public:
  IndexChecks(Module& module, Id checker) : module_(module), checker_(checker) {}

  /// glslang puts `main` first, and the other functions in the source's order.
  void run() {
    bool is_main = true;
    bool past_checker = false;
    Id function = 0;
    for (Instruction& instruction : module_.take_code()) {
      const Op op = instruction.op;
      if (op == Op::function) function = instruction.result;
      if (is_main || past_checker) {
        rewrite(std::move(instruction));
      } else {
        module_.emit(std::move(instruction));
      }
      if (op != Op::function_end) continue;
      is_main = false;
      past_checker = past_checker || function == checker_;
    }
  }

 private:
  void rewrite(Instruction instruction) {
    std::vector<std::uint32_t>& operands = instruction.operands;
    if (instruction.op == Op::label) {
      block_ = last_parts_[instruction.result] = instruction.result;
    } else if (instruction.op == Op::phi) {
      // glslang's are all for `&&` and `||`, so their blocks have been seen.
      for (std::size_t i = 1; i < operands.size(); i += 2) operands[i] = last_parts_.at(operands[i]);
    } else if (instruction.is_access_chain()) {
      check_chain(instruction);
    } else if (instruction.op == Op::vector_extract_dynamic || instruction.op == Op::vector_insert_dynamic) {
      check(module_.type_of(operands[0]), operands.back());
    } else if (writes_through_pointer(instruction.op) && in_range_.contains(operands[0])) {
      return emit_if(in_range_.at(operands[0]), instruction);
    }
    module_.emit(std::move(instruction));
  }

  /// Replaces an index that needs a check, and gives whether it was in range. Zero if it needs none.
  Id check(Id composite, Id& index) {
    if (module_.is_constant(index)) return 0;
    const std::optional<Id> elements = module_.count_of(composite);
    if (!elements) return 0;
    const Id count = module_.to_uint(*elements);
    const Id asked = module_.to_uint(index);
    index = module_.emit(Op::function_call, module_.uint_type(), {checker_, asked, count});
    return module_.emit(Op::less_than, module_.bool_type(), {asked, count});
  }

  void check_chain(Instruction& chain) {
    const Id base = chain.operands[0];
    Id all = in_range_.contains(base) ? in_range_.at(base) : 0;
    Id type = module_.pointee_of(base);
    for (Id& index : std::span(chain.operands).subspan(1)) {
      if (const Id good = check(type, index); good != 0) {
        all = all != 0 ? module_.emit(Op::logical_and, module_.bool_type(), {all, good}) : good;
      }
      type = module_.part_of(type, index);
    }
    if (all != 0) in_range_[chain.result] = all;
  }

  /// Splits the block. An atomic that is skipped gives zero.
  void emit_if(Id condition, Instruction write) {
    const Id type = write.type;
    const Id result = write.result;
    const Id written = write.result = result != 0 ? module_.new_id() : 0;
    const Id before = last_parts_.at(block_);
    const Id taken = module_.new_id();
    const Id after = last_parts_[block_] = module_.new_id();
    module_.emit({.op = Op::selection_merge, .operands = {after, 0}});
    module_.emit({.op = Op::branch_conditional, .operands = {condition, taken, after}});
    module_.emit({.op = Op::label, .result = taken});
    module_.emit(std::move(write));
    module_.emit({.op = Op::branch, .operands = {after}});
    module_.emit({.op = Op::label, .result = after});
    if (result == 0) return;
    const Id zero = module_.global(Op::constant_null, type, {});
    module_.emit({Op::phi, type, result, {written, taken, zero, before}});
  }

  Module& module_;
  Id checker_;
  Id block_ = 0;
  std::unordered_map<Id, Id> last_parts_;  // For each of the original blocks, the label that it now ends under.
  std::unordered_map<Id, Id> in_range_;    // For a pointer, whether all its indices were.
};

}  // namespace

bool check_indices(Module& module) {
  const Id checker = module.find_named("throng_checked_index(u1;u1;");
  if (checker == 0) return false;
  // Parameters that are not `const` are passed as pointers.
  const Id number = module.uint_type();
  const Id signature = module.definition(checker).operands[1];
  if (module.definition(signature).operands != std::vector{number, number, number}) return false;
  IndexChecks(module, checker).run();
  return true;
}

}  // namespace throng::detail::spirv_passes
