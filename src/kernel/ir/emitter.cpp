#include "kernel/ir/emitter.hpp"

#include "kernel/ir/arithmetic.hpp"

namespace throng::detail::ir {

Value Emitter::make(Instruction instruction) {
  instruction.position = position;
  function.instructions.push_back(std::move(instruction));
  return static_cast<Value>(function.instructions.size() - 1);
}

Value Emitter::emit(Instruction instruction) { return region->emplace_back(make(std::move(instruction))); }

Value Emitter::constant(Type type, std::uint64_t bits) { return make({Op::constant, type, {}, bits & mask_of(type)}); }

Value Emitter::real(Type type, double value) {
  return constant(type, type == Type::f32 ? bits_of(static_cast<float>(value)) : bits_of(value));
}

Value Emitter::binary(Op op, Value a, Value b) {
  return emit(op, is_comparison(op) ? Type::boolean : type_of(a), {a, b});
}

Value Emitter::local(std::uint32_t size, std::string_view name) {
  return emit({.op = Op::local, .type = Type::pointer, .size = size, .text = std::string(name)});
}

Value Emitter::field(Value pointer, std::uint32_t offset) {
  return offset == 0 ? pointer : emit({Op::field, Type::pointer, {pointer}, offset});
}

void Emitter::append_words(Value value, std::vector<Value>& words) {
  const Type type = type_of(value);
  if (size_of(type) == 8) {
    words.push_back(emit(Op::low_word, Type::u32, {value}));
    words.push_back(emit(Op::high_word, Type::u32, {value}));
  } else {
    words.push_back(is_float(type) ? emit(Op::reinterpret, Type::u32, {value}) : convert(value, Type::u32));
  }
}

void Emitter::append_words(Value pointer, std::span<const Leaf> leaves, std::uint32_t size, std::vector<Value>& words) {
  const std::size_t first = words.size();
  words.resize(first + (size + 3) / 4, word(0));
  for (const auto [offset, type] : leaves) {
    const std::uint32_t bytes = size_of(type);
    for (std::uint32_t at = offset; at < offset + bytes; at += 4) {
      const Value bits = convert(load(unsigned_of_size(std::min(bytes, 4u)), pointer, at), Type::u32);
      Value& whole = words[first + at / 4];
      whole = bytes >= 4 ? bits : binary(Op::bit_or, whole, binary(Op::shift_left, bits, word(at % 4 * 8)));
    }
  }
}

}  // namespace throng::detail::ir
