#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "kernel/math/division.hpp"
#include "kernel/math/exponential.hpp"
#include "kernel/math/format.hpp"
#include "kernel/math/twofold.hpp"

// Powers, and the roots other than the square root. Before its last rounding each of `pow` and `cbrt` is off by well
// under half an ulp, so a result that a float can hold is exact.
namespace throng::detail::math {

template <class T>
T pow(T x, T y) {
  // From here on every power is even, and all but those of one are out of range.
  const T power = limited(y, digits<T> + 12);
  const bool whole = !is_below(y, 0) && std::floor(power) == power;
  const bool odd = whole && 2 * std::floor(power * T{0.5}) != power;

  const Twofold<T> exponent = twofold_log(x) * power;
  T size = exp_power<T>({limited(exponent.high, 10), is_below(exponent.high, 10) ? exponent.low : 0}).rounded();
  const bool extreme = is_zero(x) || !is_finite(x);
  if (extreme) size = is_zero(x) == is_negative(y) ? infinity<T> : 0;

  T result = negated_if(is_negative(x) && odd, size);
  if (is_nan(x) || is_nan(y) || (is_negative(x) && !whole && !extreme)) result = not_a_number<T>;
  return is_zero(y) || bits_of(x) == bits_of(T{1}) ? 1 : result;
}

template <class T>
T cbrt(T x) {
  if (is_zero(x) || !is_finite(x)) return x;
  constexpr T third = T{1} / 3;
  const Unpacked<T> parts = unpack(x);
  const int eights = (parts.exponent + 3 * far_exponent) / 3 - far_exponent;
  const T cube = parts.real() * power_of_two<T>(parts.exponent - 3 * eights);

  // Newton's method needs no division for the inverse of the root. A third of the bits is within 4% of it.
  constexpr std::uint32_t origin = bits_of(0.9664f) + bits_of(1.0f) / 3;
  const auto refined = [cube](T guess) { return guess + guess * third * (1 - cube * guess * guess * guess); };
  T inverse = refined(refined(std::bit_cast<float>(origin - bits_of(static_cast<float>(cube)) / 3)));
  if constexpr (digits<T> > 32) inverse = refined(inverse);

  const T root = cube * inverse * inverse;
  const Twofold<T> back = twofold_product(root, root) * root;
  const T better = root + ((cube - back.high) - back.low) * (inverse * inverse * third);
  return copysign(better * power_of_two<T>(eights), x);
}

template <class T>
T hypot(T a, T b) {
  const bool swapped = exceeds(b, a);
  const Unpacked<T> major = unpack(swapped ? b : a);
  const Unpacked<T> minor = unpack(swapped ? a : b);
  const int gap = major.exponent - minor.exponent;
  const T x = major.real();
  const T y = minor.real() * power_of_two<T>(gap < 40 ? -gap : -40);
  const T result = scaled(normal_root(x * x + y * y), major.exponent);
  if (is_infinite(a) || is_infinite(b)) return infinity<T>;
  return is_nan(a) || is_nan(b) ? not_a_number<T> : result;
}

}  // namespace throng::detail::math
