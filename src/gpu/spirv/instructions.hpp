#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

// A minimal SPIR-V parser, and the opcodes and enumerants that Throng's checks and rewrites use.
namespace throng::detail::spirv {

/// The header's words that are used.
constexpr std::size_t version_word = 1;
constexpr std::size_t bound_word = 3;
constexpr std::size_t header_words = 5;

// Enumerants of the SPIR-V specification.
constexpr std::uint32_t version_1_4 = 0x10400;
constexpr std::uint32_t input_class = 1;
constexpr std::uint32_t uniform_class = 2;
constexpr std::uint32_t push_constant_class = 9;
constexpr std::uint32_t address_class = 5349;
constexpr std::uint32_t aligned_access = 2;
constexpr std::uint32_t block_decoration = 2;
constexpr std::uint32_t array_stride_decoration = 6;
constexpr std::uint32_t built_in_decoration = 11;
constexpr std::uint32_t offset_decoration = 35;
constexpr std::uint32_t no_contraction_decoration = 42;
constexpr std::uint32_t group_count_built_in = 24;

enum class Op : std::uint16_t {
  undefined = 1,
  name = 5,
  line = 8,
  extension = 10,
  memory_model = 14,
  entry_point = 15,
  execution_mode = 16,
  capability = 17,
  type_void = 19,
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
  type_forward_pointer = 39,
  constant = 43,
  constant_composite = 44,
  constant_null = 46,
  function = 54,
  function_end = 56,
  function_call = 57,
  variable = 59,
  load = 61,
  store = 62,
  copy_memory = 63,
  access_chain = 65,
  in_bounds_access_chain = 66,
  decorate = 71,
  member_decorate = 72,
  vector_extract_dynamic = 77,
  vector_insert_dynamic = 78,
  composite_construct = 80,
  composite_extract = 81,
  composite_insert = 82,
  copy_object = 83,
  u_convert = 113,
  bitcast = 124,
  f_negate = 127,
  add = 128,
  f_add = 129,
  f_subtract = 131,
  multiply = 132,
  f_multiply = 133,
  u_divide = 134,
  u_modulo = 137,
  logical_and = 167,
  select = 169,
  equal = 170,
  not_equal = 171,
  less_than = 176,
  control_barrier = 224,
  atomic_store = 228,
  atomic_xor = 242,
  phi = 245,
  loop_merge = 246,
  selection_merge = 247,
  label = 248,
  branch = 249,
  branch_conditional = 250,
  return_void = 253,
  return_value = 254,
  unreachable = 255,
  execution_mode_id = 331,
  copy_logical = 400,
  atomic_f_min = 5614,
  atomic_f_max = 5615,
  atomic_f_add = 6035,
};

/// A view of one instruction of a module. The operands include its type and its result, if it has them.
struct Instruction {
  Op op;
  std::span<const std::uint32_t> operands;
};

/// Splits a module into instructions. Throws unless `words` is a header and whole instructions. `name` is the shader's.
[[nodiscard]] std::vector<Instruction> parse(std::span<const std::uint32_t> words, std::string_view name);

/// The string literal that `operands` starts with.
[[nodiscard]] std::string_view text_of(std::span<const std::uint32_t> operands) noexcept;

}  // namespace throng::detail::spirv
