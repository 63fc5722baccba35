#include "gpu/spirv/word_loads.hpp"

#include <algorithm>

namespace throng::detail::spirv {
namespace {

// Enumerants of the SPIR-V specification.
constexpr std::uint32_t private_class = 6;
constexpr std::uint32_t row_major_decoration = 4;
constexpr std::uint32_t matrix_stride_decoration = 7;

}  // namespace

WordLoads::WordLoads(Editor& editor, std::uint32_t count)
    : uint_type(editor.unique_type(Op::type_int, {32, 0})),
      uvec2_type(editor.unique_type(Op::type_vector, {uint_type, 2})),
      editor_(editor) {
  for (const Instruction& instruction : editor.old_head()) note_decoration(instruction);
  for (const Instruction& instruction : editor.old_globals()) {
    const auto& [op, operands] = instruction;
    if (op >= Op::type_void && op <= Op::type_pointer) types_.emplace(operands[0], instruction);
    if (op == Op::constant) numbers_.emplace(operands[1], operands[2]);
  }
  word_pointer_ = editor.new_type(Op::type_pointer, {private_class, uint_type});
  const Id type = editor.new_type(Op::type_array, {uint_type, constant(count)});
  array_ = editor.new_global(Op::variable, editor.new_type(Op::type_pointer, {private_class, type}), {private_class});
}

void WordLoads::note_decoration(const Instruction& instruction) {
  const auto& [op, operands] = instruction;
  if (op == Op::decorate && operands[1] == array_stride_decoration) array_strides_[operands[0]] = operands[2];
  if (op != Op::member_decorate) return;
  Member& member = members_[{operands[0], operands[1]}];
  if (operands[2] == offset_decoration) member.offset = operands[3];
  if (operands[2] == matrix_stride_decoration) member.matrix_stride = operands[3];
  if (operands[2] == row_major_decoration) member.row_major = true;
}

void WordLoads::redirect(const Instruction& variable, std::uint32_t first_word) {
  places_[variable.operands[1]] = {.type = types_.at(variable.operands[0]).operands[2], .offset = first_word * 4};
}

WordLoads::Id WordLoads::constant(std::uint32_t number) {
  const auto [found, is_new] = constants_.try_emplace(number);
  if (is_new) found->second = editor_.new_global(Op::constant, uint_type, {number});
  return found->second;
}

void WordLoads::store(std::uint32_t word, Id value) {
  editor_.code.add(Op::store, {editor_.new_value(Op::access_chain, word_pointer_, {array_, constant(word)}), value});
}

bool WordLoads::write_code() {
  for (const Instruction& instruction : editor_.old_code()) write(instruction);
  return is_possible_;
}

void WordLoads::write(const Instruction& instruction) {
  const auto& [op, operands] = instruction;
  const auto is_redirected = [this](Id id) { return places_.contains(id); };
  if ((op == Op::function_call && std::ranges::any_of(operands.subspan(3), is_redirected)) ||
      (op == Op::copy_memory && is_redirected(operands[1]))) {
    is_possible_ = false;
  }
  const bool leads_on = op == Op::access_chain || op == Op::in_bounds_access_chain || op == Op::copy_object;
  if ((!leads_on && op != Op::load) || !is_redirected(operands[2])) return editor_.code.add(instruction);

  Place place = places_.at(operands[2]);
  if (op == Op::load) return editor_.code.add(Op::copy_object, {operands[0], operands[1], load(place)});
  for (const Id index : operands.subspan(3)) place = follow(place, index);
  places_[operands[1]] = place;
  // The pointer has no more uses, but a name or a decoration may refer to it.
  editor_.code.add(Op::undefined, {uint_type, operands[1]});
}

/// The bytes from one element of an array, matrix or vector to the next.
std::uint32_t WordLoads::stride_in(const Place& place) {
  const auto& [op, operands] = types_.at(place.type);
  if (op == Op::type_array) return array_strides_[place.type];
  return op == Op::type_matrix ? place.matrix_stride : types_.at(operands[1]).operands[1] / 8;
}

std::uint32_t WordLoads::parts_in(const Instruction& type) {
  if (type.op == Op::type_struct) return static_cast<std::uint32_t>(type.operands.size() - 1);
  if (type.op != Op::type_array) return type.operands[2];
  is_possible_ = is_possible_ && numbers_.contains(type.operands[2]);
  return is_possible_ ? numbers_.at(type.operands[2]) : 0;
}

WordLoads::Place WordLoads::part_of(Place place, std::uint32_t index) {
  const auto& [op, operands] = types_.at(place.type);
  if (op != Op::type_struct)
    return {operands[1], place.offset + index * stride_in(place), place.more_words, place.matrix_stride};
  const Member& member = members_[{place.type, index}];
  is_possible_ = is_possible_ && !member.row_major;
  return {operands[1 + index], place.offset + member.offset, place.more_words, member.matrix_stride};
}

WordLoads::Place WordLoads::follow(Place place, Id index) {
  if (const auto number = numbers_.find(index); number != numbers_.end()) return part_of(place, number->second);
  const Id words = editor_.new_value(Op::multiply, uint_type, {index, constant(stride_in(place) / 4)});
  place.more_words = place.more_words != 0 ? editor_.new_value(Op::add, uint_type, {place.more_words, words}) : words;
  return part_of(place, 0);
}

WordLoads::Id WordLoads::load_word(const Place& place, std::uint32_t word) {
  Id index = constant(place.offset / 4 + word);
  if (place.more_words != 0) index = editor_.new_value(Op::add, uint_type, {index, place.more_words});
  return editor_.new_value(Op::load, uint_type, {editor_.new_value(Op::access_chain, word_pointer_, {array_, index})});
}

WordLoads::Id WordLoads::load(const Place& place) {
  const Instruction& type = types_.at(place.type);
  if (type.op == Op::type_int || type.op == Op::type_float || type.op == Op::type_pointer) {
    const std::uint32_t bits = type.op == Op::type_pointer ? 64 : type.operands[1];
    is_possible_ = is_possible_ && bits >= 32;
    Id words = load_word(place, 0);
    if (bits == 64) words = editor_.new_value(Op::composite_construct, uvec2_type, {words, load_word(place, 1)});
    return place.type == uint_type ? words : editor_.new_value(Op::bitcast, place.type, {words});
  }
  Words operands{place.type, editor_.new_id()};
  for (std::uint32_t i = 0, count = parts_in(type); i < count; ++i) operands.push_back(load(part_of(place, i)));
  editor_.code.add(Op::composite_construct, operands);
  return operands[1];
}

}  // namespace throng::detail::spirv
