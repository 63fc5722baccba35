#pragma once

#include <bit>

#include "kernel/math/format.hpp"

// The arithmetic that the approximations are made of. Operands must be well inside the normal range, or zero.
namespace throng::detail::math {

/// By Horner's rule. The constant term is first.
template <class T, class... Higher>
constexpr T polynomial([[maybe_unused]] T x, T first, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return first;
  } else {
    return first + x * polynomial(x, higher...);
  }
}

/// 1 / x to about an ulp, by Newton's method. Unlike a device's own, it is the same everywhere.
template <class T>
constexpr T reciprocal(T x) {
  // Negating the bits negates the exponent, and gives a line that is within 5.1% in between.
  constexpr Bits<T> origin = bits_of(T{1}) + bits_of(static_cast<T>(0.9495));
  const auto refined = [x](T guess) { return guess + guess * (1 - x * guess); };
  const T close = refined(refined(refined(std::bit_cast<T>(origin - bits_of(x)))));
  return digits<T> > 32 ? refined(close) : close;
}

/// A number held as the sum of two floats, for nearly twice their precision. `low` is much the smaller.
template <class T>
struct Twofold {
  [[nodiscard]] constexpr T rounded() const { return high + low; }

  T high;
  T low = 0;
};

/// Exact, if |a| >= |b| or a is zero (Dekker).
template <class T>
constexpr Twofold<T> ordered_sum(T a, T b) {
  const T sum = a + b;
  return {sum, (a - sum) + b};
}

/// Exact (Knuth).
template <class T>
constexpr Twofold<T> exact_sum(T a, T b) {
  const T sum = a + b;
  const T from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// The same number, with a low part that is under an ulp of the high one.
template <class T>
constexpr Twofold<T> normalised(Twofold<T> a) {
  return ordered_sum(a.high, a.low);
}

/// From the products of halves, since a device need not have a fused multiply-add (Dekker).
template <class T>
constexpr Twofold<T> twofold_product(T a, T b) {
  constexpr Bits<T> upper_half = Bits<T>{0} - (Bits<T>{1} << (digits<T> + 1) / 2);
  const T a_high = std::bit_cast<T>(bits_of(a) & upper_half);
  const T b_high = std::bit_cast<T>(bits_of(b) & upper_half);
  const T a_low = a - a_high;
  const T b_low = b - b_high;
  const T product = a * b;
  return {product, (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low};
}

template <class T>
constexpr Twofold<T> operator-(Twofold<T> a) {
  return {-a.high, -a.low};
}
template <class T>
constexpr Twofold<T> operator+(Twofold<T> a, Twofold<T> b) {
  const Twofold<T> sum = exact_sum(a.high, b.high);
  return {sum.high, sum.low + (a.low + b.low)};
}
template <class T>
constexpr Twofold<T> operator*(Twofold<T> a, T b) {
  const Twofold<T> product = twofold_product(a.high, b);
  return {product.high, product.low + a.low * b};
}
template <class T>
constexpr Twofold<T> operator*(Twofold<T> a, Twofold<T> b) {
  const Twofold<T> product = a * b.high;
  return {product.high, product.low + a.high * b.low};
}
template <class T>
constexpr Twofold<T> operator/(Twofold<T> a, Twofold<T> b) {
  const T inverse = reciprocal(b.high);
  const T first = a.high * inverse;
  const Twofold<T> back = b * first;
  return {first, ((a.high - back.high) - back.low + a.low) * inverse};
}

/// a / b, all but correctly rounded.
template <class T>
constexpr T quotient(T a, Twofold<T> b) {
  return (Twofold<T>{a} / b).rounded();
}

}  // namespace throng::detail::math
