#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "throng/kernel/detail/hardware_math.hpp"

#include "kernel/math/format.hpp"

// Quotients, remainders and square roots, exactly as IEEE 754 has them. Each starts from the device's estimate, finds
// what that leaves over in integers, and corrects it. What is left over is small, so its low bits are all of it.
namespace throng::detail::math {

/// The device's own estimates, for arguments from 1 to 4. No result depends on them if they are within 16 ulp.
struct HardwareEstimates {
  static float inverse(float x) { return hardware::fast_divide(1, x); }
  static float inverse_root(float x) { return hardware::fast_inversesqrt(x); }
};

template <class Estimates, class T>
T estimate_inverse(T x) {
  T y = Estimates::inverse(static_cast<float>(x));
  if constexpr (digits<T> > 32) {
    y += y * (1 - x * y);
    y += y * (1 - x * y);
  }
  return y;
}

template <class Estimates, class T>
T estimate_inverse_root(T x) {
  T y = Estimates::inverse_root(static_cast<float>(x));
  if constexpr (digits<T> > 32) {
    y += y * (0.5 - 0.5 * x * y * y);
    y += y * (0.5 - 0.5 * x * y * y);
  }
  return y;
}

/// The significand of a number from 1 to 2. One that is a few ulp outside gives an integer that is a few outside.
template <class T>
Bits<T> as_significand(T x) {
  return bits_of(x) - exponent_step<T>(bias<T> - 1);
}

/// About `excess * factor * 2^steps / hidden_bit`, rounded down, where `excess` is in two's complement.
template <class T>
Bits<T> whole_units(Bits<T> excess, T factor, int steps = 0) {
  const float step = static_cast<float>(factor) * power_of_two<float>(steps - top_fraction_bits<T>);
  const float units = static_cast<float>(static_cast<std::int32_t>(top_word(excess))) * step;
  return sign_extended<Bits<T>>(static_cast<int>(std::floor(units)));
}

/// Whether the quotient of any two such numbers is normal.
template <class T>
bool is_moderate(T x) {
  constexpr int reach = bias<T> / 2 - 1;
  constexpr std::uint32_t least = top_word(exponent_step<T>(bias<T> - reach)) * 2;
  return top_word(bits_of(x)) * 2 - least < top_word(exponent_step<T>(2 * reach)) * 2;
}

template <class T, class Estimates = HardwareEstimates>
T divide(T a, T b) {
  const bool is_usual = is_moderate(a) && is_moderate(b);
  T n = a;
  T d = b;
  int steps = 0;
  if (!is_usual) {
    // With two sizes of infinity, every quotient of zeros, infinities or NaNs has an exponent that is out of range.
    const Unpacked<T> above = unpack(a);
    const Unpacked<T> below = unpack(b, 2 * far_exponent);
    n = above.real();
    d = below.real();
    steps = above.exponent - below.exponent;
  }

  const bool doubled = fraction_of(n) < fraction_of(d);
  const Bits<T> doubling = doubled ? hidden_bit<T> : 0;
  const Bits<T> dividend = doubled ? bits_of(n) << digits<T> : bits_of(n) << fraction_bits<T>;
  const Bits<T> divisor = significand_of(d);
  const T inverse = estimate_inverse<Estimates>(std::bit_cast<T>(fraction_of(d) | bits_of(T{1})));
  Bits<T> q = as_significand(std::bit_cast<T>((fraction_of(n) | bits_of(T{1})) + doubling) * inverse);
  q = q + whole_units<T>(dividend - q * divisor, inverse);
  // No quotient is halfway between two normal numbers.
  q = q + std::uint32_t{has_top_bit((divisor >> 1) - (dividend - q * divisor))};
  // One subtraction serves the exponents and the signs.
  constexpr Bits<T> heading = Bits<T>{0} - hidden_bit<T>;
  T result = pack_normal<T>(q + (bits_of(n) & heading) - (bits_of(d) & heading) - doubling, 0);

  if (!is_usual) {
    const Bits<T> excess = dividend - q * divisor;
    const Bits<T> finer = ((q << 2) - std::uint32_t{has_top_bit(excess)}) | std::uint32_t{excess != 0};
    const T size = pack_rounded<T>(finer, steps - (doubled ? 1 : 0));
    const bool is_like = magnitude_bits(a) == magnitude_bits(b) && steps != 0;
    result = is_nan(a) || is_nan(b) || is_like ? not_a_number<T> : negated_if(is_negative(a) != is_negative(b), size);
  }
  return result;
}

/// The square root of a number that is normal and positive.
template <class T, class Estimates = HardwareEstimates>
T normal_root(T x) {
  // From 1 to 4, and a power of four from `x`.
  const Bits<T> reduced = ((bits_of(x) ^ hidden_bit<T>)&((hidden_bit<T> << 1) - 1)) + bits_of(T{1});
  const T real = std::bit_cast<T>(reduced);
  const T inverse = estimate_inverse_root<Estimates>(real);
  const Bits<T> square = real < 2 ? reduced << fraction_bits<T> : reduced << digits<T>;
  Bits<T> q = as_significand(real * inverse);
  q = q + whole_units<T>(square - q * q, inverse, -1);
  // (q + 1/2)^2 is a quarter more than q^2 + q.
  q = q + std::uint32_t{has_top_bit(q * q + q - square)};
  return pack_normal<T>(q + (bits_of(x) >> 1) - (reduced >> 1), 0);
}

template <class T, class Estimates = HardwareEstimates>
T sqrt(T x) {
  const bool is_usual = bits_of(x) - hidden_bit<T> < bits_of(infinity<T>) - hidden_bit<T>;
  // A subnormal is its fraction times a power of two, which is made even.
  constexpr int odd = least_exponent<T> & 1;
  const T root = normal_root<T, Estimates>(is_usual ? x : real_of(fraction_of(x) << odd));
  if (is_usual) return root;
  if (is_zero(x) || bits_of(x) == bits_of(infinity<T>)) return x;
  return bits_of(x) < hidden_bit<T> ? root * power_of_two<T>((least_exponent<T> - odd) / 2) : not_a_number<T>;
}

/// What is left of `a` after a whole multiple of `b`: the nearest multiple, or else the one towards zero.
template <class T, class Estimates = HardwareEstimates>
T left_over(T a, T b, bool nearest) {
  const Unpacked<T> n = unpack(a);
  const Unpacked<T> d = unpack(b);
  int places = n.exponent - d.exponent + 1;
  T result = a;
  if (!is_finite(a) || is_nan(b) || is_zero(b)) {
    result = not_a_number<T>;
  } else if (places >= 0) {
    // Long division, 16 bits at a time. `rest` has a sign, and stays smaller than the divisor.
    const Bits<T> divisor = d.significand << 1;
    const float inverse = Estimates::inverse(static_cast<float>(d.real()));
    Bits<T> rest = n.significand;
    Bits<T> q = 0;
    do {
      const int step = places < 16 ? places : 16;
      // The quotient with one more bit, and from that the nearest.
      q = whole_units<T>(rest, inverse, step) + 1;
      q = q >> 1 | (q & sign_bit<T>);
      rest = (rest << step) - q * divisor;
      places -= step;
    } while (places > 0);

    const bool overshot = has_top_bit(rest);
    if (overshot) rest = rest + divisor;
    const Bits<T> odd = (q ^ std::uint32_t{overshot}) & 1;
    const bool past_half = nearest && d.significand < rest + odd;
    if (past_half) rest = divisor - rest;

    const int shift = leading_zeros(rest) - (width_of<T> - digits<T> - 2);
    const T size = pack_rounded<T>(rest << shift, rest == 0 ? -far_exponent : d.exponent + 1 - shift);
    result = negated_if(is_negative(a) != past_half, size);
  }
  return result;
}

}  // namespace throng::detail::math
