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

/// About `excess * factor / hidden_bit`, rounded down, where `excess` is in two's complement.
template <class T>
Bits<T> whole_units(Bits<T> excess, T factor) {
  const float step = static_cast<float>(factor) * power_of_two<float>(-top_fraction_bits<T>);
  const float units = static_cast<float>(static_cast<std::int32_t>(top_word(excess))) * step;
  return sign_extended<Bits<T>>(static_cast<int>(std::floor(units)));
}

template <class T, class Estimates = HardwareEstimates>
T divide(T a, T b) {
  // With two sizes of infinity, every quotient of zeros, infinities or NaNs has an exponent that is out of range.
  const Unpacked<T> n = unpack(a);
  const Unpacked<T> d = unpack(b, 2 * far_exponent);
  const int doubled = n.significand < d.significand ? 1 : 0;
  const int exponent = n.exponent - d.exponent - doubled;

  const T inverse = estimate_inverse<Estimates>(d.real());
  const Bits<T> dividend = n.significand << (fraction_bits<T> + doubled);
  Bits<T> q = as_significand(n.real() * inverse) - exponent_step<T>(-doubled);
  q = q + whole_units<T>(dividend - q * d.significand, inverse);
  // No quotient is halfway between two normal numbers.
  q = q + std::uint32_t{has_top_bit((d.significand >> 1) - (dividend - q * d.significand))};

  const Bits<T> sign = (bits_of(a) ^ bits_of(b)) & sign_bit<T>;
  Bits<T> result = bits_of(pack_normal<T>(q, exponent)) | sign;
  if (!is_normal_exponent<T>(exponent)) {
    const Bits<T> excess = dividend - q * d.significand;
    const Bits<T> finer = ((q << 2) - std::uint32_t{has_top_bit(excess)}) | std::uint32_t{excess != 0};
    const bool undefined = is_nan(a) || is_nan(b) || magnitude_bits(a) == magnitude_bits(b);
    result = undefined ? bits_of(not_a_number<T>) : bits_of(pack_rounded<T>(finer, exponent)) | sign;
  }
  return std::bit_cast<T>(result);
}

/// The square root of a number that is neither zero nor infinite.
template <class T, class Estimates = HardwareEstimates>
T root_of(Unpacked<T> x) {
  const int odd = x.exponent & 1;
  const T real = std::bit_cast<T>(bits_of(x.real()) + exponent_step<T>(odd));
  const T inverse = estimate_inverse_root<Estimates>(real);
  const Bits<T> square = x.significand << (fraction_bits<T> + odd);
  Bits<T> q = as_significand(real * inverse);
  q = q + whole_units<T>(square - q * q, inverse * T{0.5});
  // (q + 1/2)^2 is a quarter more than q^2 + q.
  q = q + std::uint32_t{has_top_bit(q * q + q - square)};
  return pack_normal<T>(q, x.exponent >> 1);
}

template <class T, class Estimates = HardwareEstimates>
T sqrt(T x) {
  T result = root_of<T, Estimates>(unpack(x));
  if (!(bits_of(x) - 1 < bits_of(infinity<T>) - 1)) {
    result = is_zero(x) || bits_of(x) == bits_of(infinity<T>) ? x : not_a_number<T>;
  }
  return result;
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
      q = whole_units<T>(rest, inverse * power_of_two<float>(step)) + 1;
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
