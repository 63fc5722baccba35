#include "kernel/ir/arithmetic.hpp"

namespace throng::detail::ir {
namespace {

template <class T>
bool compare(Op op, T a, T b) noexcept {
  if (op == Op::equal) return a == b;
  if (op == Op::not_equal) return a != b;
  return op == Op::less ? a < b : a <= b;
}

template <std::floating_point T>
std::uint64_t compute(Op op, T a, T b) noexcept {
  if (op == Op::negate) return bits_of(-a);
  if (op == Op::add) return bits_of(a + b);
  if (op == Op::subtract) return bits_of(a - b);
  return bits_of(op == Op::multiply ? a * b : a / b);
}

/// In 64 bits, of which the caller keeps the low ones.
template <std::integral T>
std::uint64_t compute(Op op, T first, T second) noexcept {
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  const auto left = static_cast<Wide>(first);    // NOLINT(bugprone-signed-char-misuse): it is a number.
  const auto right = static_cast<Wide>(second);  // NOLINT(bugprone-signed-char-misuse)
  const auto a = static_cast<std::uint64_t>(left);
  const auto b = static_cast<std::uint64_t>(right);
  const bool would_trap = b == 0 || (std::is_signed_v<T> && b == UINT64_MAX);
  switch (op) {
    case Op::negate:
      return 0 - a;
    case Op::complement:
      return ~a;
    case Op::add:
      return a + b;
    case Op::subtract:
      return a - b;
    case Op::multiply:
      return a * b;
    case Op::divide:
      return would_trap ? a * b : static_cast<std::uint64_t>(left / right);
    case Op::remainder:
      return would_trap ? 0 : static_cast<std::uint64_t>(left % right);
    case Op::bit_and:
      return a & b;
    case Op::bit_or:
      return a | b;
    case Op::bit_xor:
      return a ^ b;
    case Op::shift_left:
      return a << b % (sizeof(T) * 8);
    default:
      return static_cast<std::uint64_t>(left >> b % (sizeof(T) * 8));
  }
}

}  // namespace

std::uint64_t evaluate(Op op, Type type, std::uint64_t a, std::uint64_t b) noexcept {
  return with_type(type, [&]<class T>(T) {
    const T first = from_bits<T>(a);
    const T second = from_bits<T>(b);
    return is_comparison(op) ? bits_of(compare(op, first, second)) : compute(op, first, second) & mask_of(type);
  });
}

std::uint64_t evaluate_conversion(Type to, Type from, std::uint64_t bits) noexcept {
  return with_type(from, [&]<class From>(From) {
    return with_type(to, [&]<class To>(To) { return bits_of(converted<To>(from_bits<From>(bits))); });
  });
}

}  // namespace throng::detail::ir
