#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "kernel/math/wide.hpp"

// Floats as bits. A GPU may take a subnormal for zero, and is free with NaNs and the sign of zero, so whatever can be
// one of those is tested, taken apart and put together here, with integers.
namespace throng::detail::math {

template <class T>
using Bits = std::conditional_t<std::is_same_v<T, float>, std::uint32_t, Wide64>;

template <class T>
inline constexpr int digits = std::numeric_limits<T>::digits;
template <class T>
inline constexpr int fraction_bits = digits<T> - 1;
/// How many of the fraction's bits are in the top word.
template <class T>
inline constexpr int top_fraction_bits = fraction_bits<T> % 32;
/// It is also the greatest exponent.
template <class T>
inline constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
/// That of the least subnormal.
template <class T>
inline constexpr int least_exponent = 1 - bias<T> - fraction_bits<T>;

template <class T>
inline constexpr Bits<T> hidden_bit = Bits<T>{1} << fraction_bits<T>;
template <class T>
inline constexpr Bits<T> sign_bit = Bits<T>{1} << (width_of<T> - 1);
template <class T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();
/// The one NaN that these functions make.
template <class T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

template <class T>
constexpr Bits<T> bits_of(T x) {
  return std::bit_cast<Bits<T>>(x);
}
template <class T>
constexpr Bits<T> magnitude_bits(T x) {
  return bits_of(x) & (sign_bit<T> - 1);
}
template <class T>
constexpr T magnitude(T x) {
  return std::bit_cast<T>(magnitude_bits(x));
}

/// The exponent's field: zero for zeros and subnormals.
template <class T>
constexpr int biased_exponent(T x) {
  return static_cast<int>(top_word(magnitude_bits(x)) >> top_fraction_bits<T>);
}
/// What to add to a float's bits to raise its exponent by so much.
template <class T>
constexpr Bits<T> exponent_step(int steps) {
  return Bits<T>{static_cast<std::uint32_t>(steps)} << fraction_bits<T>;
}
/// It must be normal.
template <class T>
constexpr T power_of_two(int exponent) {
  return std::bit_cast<T>(exponent_step<T>(exponent + bias<T>));
}
template <class T>
constexpr bool is_normal_exponent(int exponent) {
  return static_cast<std::uint32_t>(exponent + bias<T> - 1) < 2 * bias<T>;
}

/// Whether |x| < 2^exponent, which is false of a NaN.
template <class T>
constexpr bool is_below(T x, int exponent) {
  return top_word(magnitude_bits(x)) < top_word(exponent_step<T>(exponent + bias<T>));
}
template <class T>
constexpr bool is_finite(T x) {
  return is_below(x, bias<T> + 1);
}
template <class T>
constexpr bool is_zero(T x) {
  return magnitude_bits(x) == 0;
}
template <class T>
constexpr bool is_infinite(T x) {
  return magnitude_bits(x) == bits_of(infinity<T>);
}
/// Whether |a| > |b|, where a NaN is greater than all numbers.
template <class T>
constexpr bool exceeds(T a, T b) {
  return magnitude_bits(b) < magnitude_bits(a);
}
template <class T>
constexpr bool is_nan(T x) {
  return exceeds(x, infinity<T>);
}
/// Whether its sign bit is set.
template <class T>
constexpr bool is_negative(T x) {
  return has_top_bit(bits_of(x));
}
/// Whether a < b, where -0 comes before 0.
template <class T>
constexpr bool precedes(T a, T b) {
  const auto rank = [](T x) { return bits_of(x) ^ (is_negative(x) ? Bits<T>{0} - 1 : sign_bit<T>); };
  return rank(a) < rank(b);
}

template <class T>
constexpr T negated_if(bool condition, T x) {
  return std::bit_cast<T>(bits_of(x) ^ (condition ? sign_bit<T> : Bits<T>{0}));
}
template <class T>
constexpr T copysign(T x, T sign) {
  return std::bit_cast<T>(magnitude_bits(x) | (bits_of(sign) & sign_bit<T>));
}
/// `x` if |x| < 2^exponent, and otherwise that power with its sign, even for a NaN.
template <class T>
constexpr T limited(T x, int exponent) {
  return is_below(x, exponent) ? x : copysign(power_of_two<T>(exponent), x);
}

/// An odd function whose slope at zero is one, from its value at |x|. It is `x` where x^2 is lost beside one.
template <class T>
constexpr T odd_function(T x, bool defined, T at_magnitude) {
  const T result = is_below(x, -digits<T> / 2 - 1) ? x : negated_if(is_negative(x), at_magnitude);
  return defined ? result : not_a_number<T>;
}

template <class T>
constexpr Bits<T> fraction_of(T x) {
  return bits_of(x) & (hidden_bit<T> - 1);
}
/// Of a normal number.
template <class T>
constexpr Bits<T> significand_of(T x) {
  return fraction_of(x) | hidden_bit<T>;
}

/// The integer must fit a significand.
constexpr float real_of(std::uint32_t whole) { return static_cast<float>(whole); }
constexpr double real_of(Wide64 whole) {
  return static_cast<double>(whole.high) * 0x1p32 + static_cast<double>(whole.low);
}

/// The magnitude of a float, as a significand and the power of two that multiplies it.
template <class T>
struct Unpacked {
  /// The significand, from 1 up to 2.
  [[nodiscard]] constexpr T real() const { return std::bit_cast<T>(significand | bits_of(T{1})); }

  Bits<T> significand;  ///< With `hidden_bit` as its highest bit.
  int exponent;
};

/// An exponent that no product or quotient of finite numbers comes near.
inline constexpr int far_exponent = 1 << 13;

/// Zero is taken for 2^-far, and infinity for 2^far. A NaN has that exponent too.
template <class T>
constexpr Unpacked<T> unpack(T x, int far = far_exponent) {
  const int field = biased_exponent(x);
  const T normal = field == 0 ? real_of(fraction_of(x)) : x;
  const int exponent = biased_exponent(normal) - bias<T> + (field == 0 ? least_exponent<T> : 0);
  const int finite = is_zero(x) ? -far : exponent;
  return {significand_of(normal), is_finite(x) ? finite : far};
}

/// The float of a significand and an exponent that is normal. The significand may have been rounded up to 2.
template <class T>
constexpr T pack_normal(Bits<T> significand, int exponent) {
  return std::bit_cast<T>(exponent_step<T>(exponent + bias<T> - 1) + significand);
}

/// The nearest float, for any exponent. The significand has two more bits at its end, of which the last is sticky.
template <class T>
constexpr T pack_rounded(Bits<T> significand, int exponent) {
  constexpr int least = 1 - bias<T>;
  const int kept = exponent < least ? least : exponent;
  const int shift = kept - exponent < digits<T> + 1 ? kept - exponent + 2 : digits<T> + 3;
  const Bits<T> just_under_half = (Bits<T>{1} << (shift - 1)) - 1;
  const Bits<T> nearest = (significand + just_under_half + (significand >> shift & 1)) >> shift;
  return exponent > bias<T> ? infinity<T> : pack_normal<T>(nearest, kept);
}

/// x 2^steps, for an `x` that is normal and positive.
template <class T>
constexpr T scaled(T x, int steps) {
  const int exponent = biased_exponent(x) - bias<T> + steps;
  const Bits<T> significand = significand_of(x);
  return is_normal_exponent<T>(exponent) ? pack_normal<T>(significand, exponent)
                                         : pack_rounded<T>(significand << 2, exponent);
}

}  // namespace throng::detail::math
