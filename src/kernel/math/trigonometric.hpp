#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "kernel/math/coefficients.hpp"
#include "kernel/math/division.hpp"
#include "kernel/math/format.hpp"
#include "kernel/math/twofold.hpp"

// The circular functions and their inverses.
namespace throng::detail::math {

/// An angle as a number of right angles, of which only the last two bits count, and a rest of up to half of one.
template <class T>
struct Angle {
  int quadrant;
  Twofold<T> rest;
};

/// As many bits of `Constants::two_over_pi` as a `T` has, from bit `shift` of word `first`.
template <class T>
Bits<T> bits_of_two_over_pi(int first, int shift) {
  const auto word = [shift](int at) {
    return Constants<T>::two_over_pi[at] << shift | Constants<T>::two_over_pi[at + 1] >> 1 >> (31 - shift);
  };
  if constexpr (width_of<T> == 32) {
    return word(first);
  } else {
    return {word(first + 1), word(first)};
  }
}

/// Multiplies by just those bits of 2 / pi that give neither whole turns nor too little to matter (Payne and Hanek).
template <class T>
Angle<T> reduce_large(T x) {
  using Long = Wide<Bits<T>>;
  constexpr int words = width_of<T> / 32;
  const Bits<T> significand = significand_of(x);
  const int start = biased_exponent(x) - bias<T> - fraction_bits<T> + 62;
  const auto window = [start](int index) { return bits_of_two_over_pi<T>((start >> 5) + index * words, start & 31); };
  // Of a turn. So its top two bits are the quadrant.
  const Long fraction =
      full_product(significand, window(1)) + Long{full_product(significand, window(2)).high, significand * window(0)};

  const bool rounded_up = has_top_bit(fraction << 2);
  const Long rest = rounded_up ? Long{0} - (fraction << 2) : fraction << 2;
  const int zeros = leading_zeros(rest);
  constexpr Wide64 quarter_pi{0x2168c235, 0xc90fdaa2};
  Bits<T> radians = (rest << zeros).high;
  if constexpr (words == 1) {
    radians = full_product(radians, quarter_pi.high).high;
  } else {
    radians = full_product(radians, quarter_pi).high;
  }

  const Bits<T> low = radians & ((Bits<T>{1} << (width_of<T> - digits<T>)) - 1);
  const T unit = negated_if(rounded_up, power_of_two<T>(1 - width_of<T> - zeros));
  return {static_cast<int>(top_word(fraction) >> 30) + (rounded_up ? 1 : 0),
          {real_of(radians - low) * unit, real_of(low) * unit}};
}

/// The angle |x|. One that is not finite gives some finite angle.
template <class T>
Angle<T> reduce(T x) {
  // The products with the first three pieces are exact (Cody and Waite).
  using C = Constants<T>;
  const T size = is_below(x, C::quadrant_bits) ? magnitude(x) : 0;
  const T quadrants = std::rint(size * (2 * std::numbers::inv_pi_v<T>));
  const Twofold<T> coarse = ordered_sum(size - quadrants * C::half_pi_pieces[0], quadrants * -C::half_pi_pieces[1]);
  const Twofold<T> fine = ordered_sum(coarse.high, quadrants * -C::half_pi_pieces[2]);
  Angle<T> angle{static_cast<int>(quadrants), {fine.high, coarse.low + fine.low - quadrants * C::half_pi_pieces[3]}};
  if (!is_below(x, C::quadrant_bits)) angle = reduce_large(x);
  return angle;
}

/// The sine of the angle and so many more right angles.
template <class T>
Twofold<T> sine_of(Angle<T> angle, int quadrants = 0) {
  const T x = angle.rest.high;
  const T square = x * x;
  const Twofold<T> parabola = ordered_sum(T{1}, square * T{-0.5});
  const Twofold<T> sine{x, x * square * sin_rest(square) + angle.rest.low * parabola.high};
  const Twofold<T> cosine{parabola.high, parabola.low + (square * square * cos_rest(square) - x * angle.rest.low)};
  const int quadrant = angle.quadrant + quadrants;
  const Twofold<T> size = (quadrant & 1) != 0 ? cosine : sine;
  return (quadrant & 2) != 0 ? -size : size;
}

template <class T>
T sin(T x) {
  return odd_function(x, is_finite(x), sine_of(reduce(x)).rounded());
}

template <class T>
T cos(T x) {
  const T result = sine_of(reduce(x), 1).rounded();
  return is_finite(x) ? result : not_a_number<T>;
}

template <class T>
T tan(T x) {
  const Angle<T> angle = reduce(x);
  return odd_function(x, is_finite(x), (normalised(sine_of(angle)) / normalised(sine_of(angle, 1))).rounded());
}

/// So many eighths of a turn, up to four, plus an angle that is smaller than they are, unless they are none.
template <class T>
T octants_plus(T octants, Twofold<T> angle) {
  constexpr Twofold<T> octant = Constants<T>::short_quarter_pi;
  const Twofold<T> sum = ordered_sum(octants * octant.high, angle.high);
  return sum.high + (sum.low + (octants * octant.low + angle.low));
}

template <class T>
T atan2(T y, T x) {
  const bool steep = exceeds(y, x);
  const Unpacked<T> rise = unpack(steep ? x : y);
  const Unpacked<T> run = unpack(steep ? y : x);
  // A smaller slope is its own angle, and is scaled at the end.
  constexpr int least = -digits<T> - 8;
  const int exponent = is_zero(y) ? -far_exponent : rise.exponent - run.exponent;
  const int kept = exponent < least ? least : exponent;
  const T n = rise.real() * power_of_two<T>(kept);
  const T d = run.real();

  // A slope of over a half is measured from the diagonal.
  const bool diagonal = n + n > d;
  const Twofold<T> slope = Twofold<T>{diagonal ? n - d : n} / ordered_sum(d, diagonal ? n : 0);
  const T square = slope.high * slope.high;
  const Twofold<T> angle{slope.high, slope.high * square * atan_rest(square) + slope.low * (1 - square)};

  T octants = diagonal ? 1 : 0;
  if (steep) octants = 2 - octants;
  if (is_negative(x)) octants = 4 - octants;
  T size = octants_plus(octants, steep != is_negative(x) ? -angle : angle);
  if (exponent < least && octants == 0) size = scaled(size, exponent - least);
  return is_nan(x) || is_nan(y) ? not_a_number<T> : copysign(size, y);
}

/// asin |x| up to a half. Past that, where the curve is steep, acos |x|, by the sine of half of that angle.
template <class T>
Twofold<T> lesser_arc(T x) {
  const T size = magnitude(limited(x, 0));
  const bool near_end = !is_below(x, -1);
  const T square = near_end ? T{0.5} - T{0.5} * size : size * size;
  const T sine = near_end ? sqrt(square) * 2 : size;
  return {sine, sine * square * asin_rest(square)};
}

template <class T>
T asin(T x) {
  const Twofold<T> arc = lesser_arc(x);
  return odd_function(x, !exceeds(x, T{1}), is_below(x, -1) ? arc.rounded() : octants_plus(T{2}, -arc));
}

template <class T>
T acos(T x) {
  const Twofold<T> arc = lesser_arc(x);
  const T from_end = is_negative(x) ? 4 : 0;
  const T result = octants_plus(is_below(x, -1) ? 2 : from_end, is_below(x, -1) != is_negative(x) ? -arc : arc);
  return exceeds(x, T{1}) ? not_a_number<T> : result;
}

}  // namespace throng::detail::math
