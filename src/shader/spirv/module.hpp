#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gpu/spirv/instructions.hpp"

namespace throng::detail::spirv_passes {

using spirv::Op;
using Id = std::uint32_t;

enum class StorageClass : std::uint32_t { workgroup = 4, invocation = 6, function = 7, push_constant = 9 };

/// One SPIR-V instruction in a form that can be edited. The operands leave out its type and its result.
struct Instruction {
  Op op{};
  Id type = 0;  ///< Zero if it has none, and likewise the result.
  Id result = 0;
  std::vector<std::uint32_t> operands{};

  [[nodiscard]] bool is_access_chain() const noexcept {
    return op == Op::access_chain || op == Op::in_bounds_access_chain;
  }
};

/// An editable SPIR-V module, which knows the definition and type of each id. A pass takes its list of instructions,
/// and puts them back in order with its changes.
class Module {
 public:
  explicit Module(std::span<const std::uint32_t> words);
  [[nodiscard]] std::vector<std::uint32_t> words() const;

  /// What stands before the first function: names, decorations, types, constants and variables.
  [[nodiscard]] const std::vector<Instruction>& globals() const noexcept { return globals_; }
  /// These leave the list empty, for a pass to put back what it keeps with `declare` or `emit`.
  [[nodiscard]] std::vector<Instruction> take_globals();
  [[nodiscard]] std::vector<Instruction> take_code();
  [[nodiscard]] const std::vector<Instruction>& code() const noexcept { return code_; }

  [[nodiscard]] Id new_id() noexcept { return bound_++; }
  /// Add to the globals or to the code, and give the result.
  Id declare(Instruction instruction);
  Id emit(Instruction instruction);
  Id emit(Op op, Id type, std::vector<std::uint32_t> operands) {
    return emit({op, type, new_id(), std::move(operands)});
  }

  /// A type or constant, which is declared if it has not been.
  Id global(Op op, Id type, const std::vector<std::uint32_t>& operands);
  Id bool_type() { return global(Op::type_bool, 0, {}); }
  Id uint_type() { return global(Op::type_int, 0, {32, 0}); }
  Id uint_constant(std::uint32_t value) { return global(Op::constant, uint_type(), {value}); }
  /// Any integer as a `uint`, by emitting a conversion if it needs one.
  Id to_uint(Id value);

  /// What has this debug name, or zero. glslang names a function "name(", followed by the types of its parameters.
  [[nodiscard]] Id find_named(std::string_view name) const;
  [[nodiscard]] const Instruction& definition(Id id) const { return definitions_.at(id); }
  [[nodiscard]] Id type_of(Id value) const { return definition(value).type; }
  [[nodiscard]] bool is_constant(Id value) const { return definition(value).op == Op::constant; }
  [[nodiscard]] Id pointee_of(Id pointer) const { return definition(type_of(pointer)).operands[1]; }
  [[nodiscard]] StorageClass storage_of(Id pointer) const {
    return StorageClass{definition(type_of(pointer)).operands[0]};
  }
  /// The type that `index` selects in a composite type.
  [[nodiscard]] Id part_of(Id composite, Id index) const;
  /// A constant for the elements of an array, vector or matrix type. Empty for other types, and arrays with no size.
  [[nodiscard]] std::optional<Id> count_of(Id composite);

 private:
  std::vector<std::uint32_t> header_;
  Id bound_ = 0;
  std::vector<Instruction> globals_;
  std::vector<Instruction> code_;
  std::unordered_map<Id, Instruction> definitions_;
};

}  // namespace throng::detail::spirv_passes
