#include "kernel/flatten/code.hpp"

#include "kernel/ir/arithmetic.hpp"
#include "kernel/ir/math_functions.hpp"

namespace throng::detail::ir::flat {
namespace {

constexpr std::uint64_t library_call_cost = 30;

bool commutes(Op op) {
  return op == Op::add || op == Op::multiply || (op >= Op::bit_and && op <= Op::bit_xor) || op == Op::equal ||
         op == Op::not_equal;
}

/// Only of functions with one right answer, so that the code does not depend on the machine that builds it.
template <class T>
std::optional<T> exact_result(std::string_view name, T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    if (name == "fabs") return std::abs(a);
    if (name == "floor") return std::floor(a);
    if (name == "ceil") return std::ceil(a);
    if (name == "trunc") return std::trunc(a);
    if (name == "round") return std::round(a);
    if (name == "rint") return std::rint(a);
    if (name == "copysign") return std::copysign(a, b);
    if (name == "sqrt" && a >= 0) return std::sqrt(a);
  } else if constexpr (std::is_same_v<T, std::uint32_t>) {
    if (name == "popcount") return std::popcount(a);
    if (name == "clz") return std::countl_zero(a);
    if (name == "ctz") return std::countr_zero(a);
  }
  return std::nullopt;
}

/// The bits of one over a power of two, if both are normal.
std::optional<std::uint64_t> exact_reciprocal(Type type, std::uint64_t bits) {
  const auto of = []<class T>(T value) -> std::optional<std::uint64_t> {
    int exponent = 0;
    if (!std::isnormal(value) || !std::isnormal(1 / value) || std::abs(std::frexp(value, &exponent)) != T{0.5})
      return {};
    return bits_of(1 / value);
  };
  return type == Type::f32 ? of(from_bits<float>(bits)) : of(from_bits<double>(bits));
}

}  // namespace

Value Code::constant(Type type, std::uint64_t bits) {
  const auto [found, is_new] = constants_.try_emplace({type, bits & mask_of(type), false});
  if (is_new) found->second = out.constant(type, bits);
  return found->second;
}

Value Code::undefined(Type type) {
  const auto [found, is_new] = constants_.try_emplace({widened(type), 0, true});
  if (is_new) found->second = out.make({.op = Op::constant, .type = widened(type), .count = 1});
  return found->second;
}

std::optional<std::uint64_t> Code::known(Value value) const {
  return (*this)[value].op == Op::constant ? std::optional((*this)[value].number) : std::nullopt;
}

Value Code::reuse(Instruction instruction) {
  const auto [found, is_new] = reusable_.try_emplace(
      {instruction.op, instruction.type, instruction.operands, instruction.number, instruction.size, instruction.text});
  if (is_new) {
    ++cost;
    found->second = out.emit(std::move(instruction));
    history_.push_back(found);
  }
  return found->second;
}

void Code::forget(std::size_t since) {
  for (; history_.size() > since; history_.pop_back()) reusable_.erase(history_.back());
}

void Code::check(Value condition, std::string text, std::vector<Value> words) {
  if (known(condition) == 1) return;
  words.insert(words.begin(), condition);
  reuse({.op = Op::check, .operands = std::move(words), .text = std::move(text)});
}

Value Code::unary(Op op, Value a) {
  const Instruction& from = (*this)[a];
  if (op == Op::negate || op == Op::complement) {
    if (const auto bits = known(a)) return constant(from.type, evaluate(op, from.type, *bits, 0));
    return from.op == op ? from.operands[0] : reuse({op, from.type, {a}});
  }
  const bool is_low = op == Op::low_word;
  if (const auto bits = known(a)) return constant(Type::u32, is_low ? *bits : *bits >> 32);
  if (from.op == Op::join_words) return from.operands[is_low ? 0 : 1];
  if (from.op == Op::reinterpret) return unary(op, from.operands[0]);
  if (is_low && is_integer(from.type)) return convert(a, Type::u32);
  return reuse({op, Type::u32, {a}});
}

Value Code::join_words(Value low, Value high, Type type) {
  if (known(low) && known(high)) return constant(type, *known(high) << 32 | *known(low));
  const Instruction& upper = (*this)[high];
  if (upper.op == Op::high_word && unary(Op::low_word, upper.operands[0]) == low)
    return reinterpret(upper.operands[0], type);
  return reuse({Op::join_words, type, {low, high}});
}

std::optional<Value> Code::integer_identity(Op op, Value a, Value b) {
  const Type type = type_of(a);
  if (a == b && (op == Op::bit_and || op == Op::bit_or)) return a;
  if (a == b && is_comparison(op)) return truth(op == Op::equal || op == Op::less_equal);
  const auto bits = known(b);
  if (!bits) return std::nullopt;
  if (*bits == 0 && (op == Op::add || op == Op::subtract || (op >= Op::bit_or && op <= Op::shift_right))) return a;
  if (*bits == 0 && (op == Op::multiply || op == Op::bit_and)) return b;
  if (*bits == 1 && (op == Op::multiply || op == Op::divide)) return a;
  if (*bits == mask_of(type) && (op == Op::bit_and || op == Op::bit_or)) return op == Op::bit_and ? a : b;
  return merged_with_left(op, a, b);
}

std::optional<Value> Code::merged_with_left(Op op, Value a, Value b) {
  const Instruction& left = (*this)[a];
  if (left.op == Op::convert && type_of(left.operands[0]) == Type::boolean) {
    if (op == Op::not_equal && (*this)[b].number == 0) return left.operands[0];
    if (op == Op::bit_and && (*this)[b].number % 2 == 1) return a;
  }
  if (left.op == op && (op == Op::bit_and || op == Op::add) && known(left.operands[1]))
    return binary(op, left.operands[0], binary(op, left.operands[1], b));
  return std::nullopt;
}

std::optional<Value> Code::narrowed(Value wide, Type type) {
  const Instruction& from = (*this)[wide];
  if (from.op == Op::convert && type_of(from.operands[0]) == type) return from.operands[0];
  if (from.op != Op::constant) return std::nullopt;
  const std::uint64_t bits = evaluate_conversion(type, from.type, from.number);
  if (evaluate_conversion(from.type, type, bits) != from.number) return std::nullopt;
  // A GPU may take a subnormal float for zero, where the double would have been normal.
  if (type == Type::f32 && std::fpclassify(from_bits<float>(bits)) == FP_SUBNORMAL) return std::nullopt;
  return constant(type, bits);
}

// These two keep kernels that only mention `size_t` or `0.5` running on devices with no 64-bit numbers.

std::optional<Value> Code::narrowed_binary(Op op, Value a, Value b) {
  const Type type = type_of(a);
  if (const Instruction& product = (*this)[a];
      op == Op::shift_right && type == Type::u64 && known(b) == 32 && product.op == Op::multiply) {
    const auto x = narrowed(product.operands[0], Type::u32);
    const auto y = narrowed(product.operands[1], Type::u32);
    if (x && y) return convert(math("multiply_high", {*x, *y}), type);
  }
  for (const Type half : {Type::u32, Type::i32, Type::f32}) {
    if (is_float(half) != is_float(type) || type_of(b) != type) continue;
    const auto x = narrowed(a, half);
    const auto y = narrowed(b, half);
    if (!x || !y) continue;
    const Type compared = half == Type::i32 && !is_signed(type) ? Type::u32 : half;
    if (is_comparison(op)) return binary(op, convert(*x, compared), convert(*y, compared));
    if (half == Type::u32 && (op == Op::divide || op == Op::remainder)) return convert(binary(op, *x, *y), type);
  }
  return std::nullopt;
}

std::optional<Value> Code::narrowed_conversion(Value a, Type type) {
  const Instruction& from = (*this)[a];
  const bool is_ring = from.op >= Op::add && from.op <= Op::multiply;
  if (is_integer(from.type) && is_integer(type) && (is_ring || (from.op >= Op::bit_and && from.op <= Op::bit_xor))) {
    const auto is_short = [&](Value operand) { return known(operand) || (*this)[operand].op == Op::convert; };
    if (is_short(from.operands[0]) || is_short(from.operands[1])) {
      const Value left = convert(from.operands[0], type);
      return binary(from.op, left, convert(from.operands[1], type));
    }
  }
  if (from.type != Type::f64 || type != Type::f32) return std::nullopt;
  // A double has more than twice a float's digits, so one operation rounds to the same float either way.
  const bool is_root = from.op == Op::math && from.text == "sqrt";
  if (!is_ring && from.op != Op::divide && !is_root) return std::nullopt;
  const auto x = narrowed(from.operands.front(), type);
  const auto y = narrowed(from.operands.back(), type);
  if (!x || !y) return std::nullopt;
  return is_root ? math("sqrt", {*x}) : binary(from.op, *x, *y);
}

Value Code::binary(Op op, Value a, Value b) {
  const Type type = type_of(a);
  const Type result = is_comparison(op) ? Type::boolean : type;
  if (known(a) && known(b)) return constant(result, evaluate(op, type, *known(a), *known(b)));
  if (known(a) && commutes(op)) std::swap(a, b);
  if (!is_float(type)) {
    if (const auto same = integer_identity(op, a, b)) return *same;
  }
  if (size_of(type) == 8 && type != Type::pointer) {
    if (const auto narrow = narrowed_binary(op, a, b)) return *narrow;
  }
  if (op == Op::divide && is_float(type)) {
    if (const auto inverse = known(b) ? exact_reciprocal(type, *known(b)) : std::nullopt)
      return binary(Op::multiply, a, constant(type, *inverse));
    cost += library_call_cost;
  }
  return reuse({op, result, {a, b}});
}

Value Code::select(Value condition, Value a, Value b) {
  if (const auto bits = known(condition)) return *bits != 0 ? a : b;
  return a == b ? a : reuse({Op::select, type_of(a), {condition, a, b}});
}

Value Code::convert(Value a, Type type) {
  if (widened(type) != type) {
    const Value wide = convert(a, widened(type));
    if (!is_signed(type)) return binary(Op::bit_and, wide, constant(Type::u32, mask_of(type)));
    const Value spare = word(32 - 8 * size_of(type));
    return binary(Op::shift_right, binary(Op::shift_left, wide, spare), spare);
  }
  const Instruction& from = (*this)[a];
  if (from.type == type) return a;
  if (const auto bits = known(a)) return constant(type, evaluate_conversion(type, from.type, *bits));
  if (type == Type::boolean) return binary(Op::not_equal, a, constant(from.type, 0));
  if (from.op == Op::convert) {
    const Type first = type_of(from.operands[0]);
    const bool keeps_value = first == Type::boolean || (first == Type::f32 && from.type == Type::f64) ||
                             (size_of(first) == 4 && is_integer(first) && size_of(from.type) == 8 &&
                              (!is_signed(first) || from.type != Type::u64));
    const bool keeps_bits =
        is_integer(first) && is_integer(from.type) && is_integer(type) && size_of(from.type) >= size_of(type);
    if (keeps_value || keeps_bits) return convert(from.operands[0], type);
  }
  if (from.op == Op::reinterpret && is_integer(from.type) && is_integer(type) && size_of(from.type) == size_of(type))
    return reinterpret(from.operands[0], type);
  if (size_of(from.type) == 8 && size_of(type) == 4) {
    if (from.op == Op::join_words && is_integer(from.type) && is_integer(type)) return convert(from.operands[0], type);
    if (const auto narrow = narrowed_conversion(a, type)) return *narrow;
  }
  return reuse({Op::convert, type, {a}});
}

Value Code::reinterpret(Value a, Type type) {
  const Instruction& from = (*this)[a];
  if (from.type == type) return a;
  if (is_undefined(a)) return undefined(type);
  if (const auto bits = known(a)) return constant(type, *bits);
  if (from.op == Op::reinterpret) return reinterpret(from.operands[0], type);
  if (from.op == Op::join_words) return join_words(from.operands[0], from.operands[1], type);
  return is_integer(from.type) && is_integer(type) ? convert(a, type) : reuse({Op::reinterpret, type, {a}});
}

Value Code::math(std::string_view name, std::vector<Value> arguments) {
  const Type type = type_of(arguments[0]);
  if (std::ranges::all_of(arguments, [&](Value argument) { return known(argument).has_value(); })) {
    const auto bits = with_type(type, [&]<class T>(T) {
      const auto result =
          exact_result(name, from_bits<T>(*known(arguments.front())), from_bits<T>(*known(arguments.back())));
      return result ? std::optional(bits_of(*result)) : std::nullopt;
    });
    if (bits) return constant(type, *bits);
  }
  if (name == "pow" && known(arguments[1]) == (type == Type::f32 ? bits_of(2.0f) : bits_of(2.0)))
    return binary(Op::multiply, arguments[0], arguments[0]);
  if (find_math_function(name)->kind == MathFunction::Kind::library) cost += library_call_cost;
  return reuse({.op = Op::math, .type = type, .operands = std::move(arguments), .text = std::string(name)});
}

}  // namespace throng::detail::ir::flat
