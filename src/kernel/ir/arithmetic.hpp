#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "kernel/ir/form.hpp"

// What each arithmetic instruction gives. It is the definition for constant folding and for the interpreter, and is
// the same as C++ wherever C++ defines a result.
namespace throng::detail::ir {

[[nodiscard]] constexpr bool is_arithmetic(Op op) noexcept { return op <= Op::math || op == Op::flush; }
[[nodiscard]] constexpr bool is_comparison(Op op) noexcept { return op >= Op::equal && op <= Op::less_equal; }

/// The bits that a constant of this type can have.
[[nodiscard]] constexpr std::uint64_t mask_of(Type type) noexcept {
  return type == Type::boolean ? 1 : size_of(type) == 8 ? UINT64_MAX : (std::uint64_t{1} << size_of(type) * 8) - 1;
}

template <class T>
[[nodiscard]] constexpr std::uint64_t bits_of(T value) noexcept {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? 1 : 0;
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_unsigned_t<T>>(value);
  } else {
    return std::bit_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(value);
  }
}

template <class T>
[[nodiscard]] constexpr T from_bits(std::uint64_t bits) noexcept {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(bits);
  } else {
    return std::bit_cast<T>(static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(bits));
  }
}

/// Calls `visit(T{})` with the C++ type of a number or a `boolean`. A `pointer` is a `std::uint64_t`.
template <class Visit>
decltype(auto) with_type(Type type, Visit&& visit) {
  switch (type) {
    case Type::boolean:
      return visit(bool{});
    case Type::i8:
      return visit(std::int8_t{});
    case Type::u8:
      return visit(std::uint8_t{});
    case Type::i16:
      return visit(std::int16_t{});
    case Type::u16:
      return visit(std::uint16_t{});
    case Type::i32:
      return visit(std::int32_t{});
    case Type::u32:
      return visit(std::uint32_t{});
    case Type::i64:
      return visit(std::int64_t{});
    case Type::f32:
      return visit(float{});
    case Type::f64:
      return visit(double{});
    default:
      return visit(std::uint64_t{});
  }
}

/// A float that its integer type cannot hold gives the nearest that it can, and a NaN gives zero.
template <class To, class From>
[[nodiscard]] To converted(From value) noexcept {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    using Limits = std::numeric_limits<To>;
    if (value >= static_cast<From>(Limits::max())) return Limits::max();
    if (value <= static_cast<From>(Limits::min())) return Limits::min();
    if (std::isnan(value)) return 0;
  }
  return static_cast<To>(value);
}

/// The result of `flush`.
template <class T>
[[nodiscard]] T flushed(T value, bool least_normal_too) noexcept {
  const T size = std::abs(value);
  const T least = std::numeric_limits<T>::min();
  return size < least || (least_normal_too && size == least) ? std::copysign(T{0}, value) : value;
}

/// The result of an operation from `negate` to `less_equal`, whose first operand has the type `type`. Both are bits.
[[nodiscard]] std::uint64_t evaluate(Op op, Type type, std::uint64_t a, std::uint64_t b) noexcept;

/// The result of `convert`.
[[nodiscard]] std::uint64_t evaluate_conversion(Type to, Type from, std::uint64_t bits) noexcept;

}  // namespace throng::detail::ir
