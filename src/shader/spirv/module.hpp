#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace throng::detail::spirv_passes {

using Id = std::uint32_t;

/// The opcodes that the passes name, with the specification's numbers.
enum class Op : std::uint32_t {
  name = 5,
  type_bool = 20,
  type_int = 21,
  type_float = 22,
  type_vector = 23,
  type_matrix = 24,
  type_array = 28,
  type_runtime_array = 29,
  type_struct = 30,
  type_pointer = 32,
  type_function = 33,
  constant = 43,
  constant_null = 46,
  function = 54,
  function_end = 56,
  function_call = 57,
  variable = 59,
  load = 61,
  store = 62,
  access_chain = 65,
  in_bounds_access_chain = 66,
  decorate = 71,
  member_decorate = 72,
  vector_extract_dynamic = 77,
  vector_insert_dynamic = 78,
  copy_object = 83,
  u_convert = 113,
  bitcast = 124,
  logical_and = 167,
  select = 169,
  i_equal = 170,
  u_less_than = 176,
  atomic_store = 228,
  atomic_xor = 242,
  phi = 245,
  selection_merge = 247,
  label = 248,
  branch = 249,
  branch_conditional = 250,
  copy_logical = 400,
  atomic_f_min = 5614,
  atomic_f_max = 5615,
  atomic_f_add = 6035,
};

enum class StorageClass : std::uint32_t { workgroup = 4, invocation = 6, function = 7, push_constant = 9 };

struct Instruction {
  Op op{};
  Id type = 0;  ///< Zero if it has none, and likewise the result.
  Id result = 0;
  std::vector<std::uint32_t> operands{};

  [[nodiscard]] bool is_access_chain() const noexcept {
    return op == Op::access_chain || op == Op::in_bounds_access_chain;
  }
};

/// A SPIR-V module as lists of instructions, for passes that rewrite its code from start to end.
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

/// The string that starts at the first of these words.
[[nodiscard]] std::string literal_string(std::span<const std::uint32_t> words);

}  // namespace throng::detail::spirv_passes
