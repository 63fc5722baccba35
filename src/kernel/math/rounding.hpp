#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "kernel/math/format.hpp"

// The functions that pick a float, or round once. Each gives exactly C's result.
namespace throng::detail::math {

template <class T>
T round(T x) {
  const T size = magnitude(limited(x, digits<T>));
  const T whole = std::floor(size);
  return is_below(x, digits<T>) ? copysign(size - whole < T{0.5} ? whole : whole + 1, x) : x;
}

/// Of two zeros these take -0 for the lesser, where C allows either.
template <class T>
T fmin(T a, T b) {
  return is_nan(a) || (!is_nan(b) && precedes(b, a)) ? b : a;
}
template <class T>
T fmax(T a, T b) {
  return is_nan(a) || (!is_nan(b) && precedes(a, b)) ? b : a;
}

template <class T>
T nextafter(T from, T to) {
  if (is_nan(from) || is_nan(to)) return not_a_number<T>;
  if (is_zero(from)) return is_zero(to) ? to : copysign(std::bit_cast<T>(Bits<T>{1}), to);
  if (bits_of(from) == bits_of(to)) return to;
  return std::bit_cast<T>(precedes(from, to) == is_negative(from) ? bits_of(from) - 1 : bits_of(from) + 1);
}

/// `steps` is a whole number.
template <class T>
T ldexp(T x, T steps) {
  const Unpacked<T> parts = unpack(x);
  const T size = pack_rounded<T>(parts.significand << 2, parts.exponent + static_cast<int>(limited(steps, 12)));
  return is_nan(x) ? x : copysign(size, x);
}

/// a b + c, where all are finite and the product is not zero.
template <class T>
T finite_fma(T a, T b, T c) {
  using Long = Wide<Bits<T>>;
  // Both terms get their unit at this bit, which leaves room above for the product's two bits and a carry.
  constexpr int unit = width_of<Long> - 4;
  const Unpacked<T> x = unpack(a);
  const Unpacked<T> y = unpack(b);
  const Unpacked<T> z = unpack(c);
  const Long product = full_product(x.significand, y.significand) << (unit - 2 * fraction_bits<T>);
  const Long addend = Long{is_zero(c) ? 0 : z.significand, 0} << (unit - fraction_bits<T>);

  const int lead = x.exponent + y.exponent - z.exponent;
  const bool product_is_negative = is_negative(a) != is_negative(b);
  const Long fixed = lead > 0 ? product : addend;
  const Long moved = sticky_shift(lead > 0 ? addend : product, lead > 0 ? lead : -lead);
  Long sum = product_is_negative == is_negative(c) ? fixed + moved : fixed - moved;
  if (sum == 0) return 0;
  const bool turned = has_top_bit(sum);
  if (turned) sum = Long{0} - sum;

  const int zeros = leading_zeros(sum);
  const Bits<T> significand = sticky_shift(sum << zeros, width_of<Long> - digits<T> - 2).low;
  const int exponent = z.exponent + (lead > 0 ? lead : 0) + 3 - zeros;
  return negated_if((lead > 0 ? product_is_negative : is_negative(c)) != turned,
                    pack_rounded<T>(significand, exponent));
}

template <class T>
T fma(T a, T b, T c) {
  const bool product_is_negative = is_negative(a) != is_negative(b);
  const bool product_is_zero = is_zero(a) || is_zero(b);
  const bool opposed = product_is_negative != is_negative(c);
  if (is_nan(a) || is_nan(b) || is_nan(c)) return not_a_number<T>;
  if (is_infinite(a) || is_infinite(b)) {
    return product_is_zero || (opposed && is_infinite(c)) ? not_a_number<T>
                                                          : negated_if(product_is_negative, infinity<T>);
  }
  if (product_is_zero || is_infinite(c)) return opposed && is_zero(c) ? 0 : c;
  return finite_fma(a, b, c);
}

template <class T>
T fdim(T a, T b) {
  if (is_nan(a) || is_nan(b)) return not_a_number<T>;
  // A plain subtraction could lose a subnormal.
  return precedes(b, a) ? fma(b, T{-1}, a) : 0;
}

}  // namespace throng::detail::math
