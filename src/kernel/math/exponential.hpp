#pragma once

#include <cmath>
#include <numbers>

#include "kernel/math/coefficients.hpp"
#include "kernel/math/format.hpp"
#include "kernel/math/twofold.hpp"

// Exponentials and logarithms.
namespace throng::detail::math {

/// A result before its last rounding, as `factor` 2^`exponent`, so that it cannot overflow.
template <class T>
struct Power {
  [[nodiscard]] T rounded() const { return scaled(factor.rounded(), exponent); }

  Twofold<T> factor;
  int exponent;
};

/// e^x, for |x| <= log(2) / 2.
template <class T>
Twofold<T> exp_near_zero(Twofold<T> x) {
  const Twofold<T> line = ordered_sum(T{1}, x.high);
  return {line.high, line.low + (x.high * x.high * exp_rest(x.high) + x.low * line.high)};
}

/// e^x, for |x| < 2000.
template <class T>
Power<T> exp_power(Twofold<T> x) {
  constexpr Twofold<T> ln2 = Constants<T>::short_ln2;
  const T twos = std::rint(x.high * std::numbers::log2e_v<T>);
  return {exp_near_zero(ordered_sum(x.high - twos * ln2.high, x.low - twos * ln2.low)), static_cast<int>(twos)};
}

/// The power less one, for a factor near one and an exponent up to 100.
template <class T>
T less_one(Power<T> power) {
  const T scale = power_of_two<T>(power.exponent < -100 ? -100 : power.exponent);
  const Twofold<T> difference = exact_sum(power.factor.high * scale, T{-1});
  return difference.high + (difference.low + power.factor.low * scale);
}

template <class T>
T exp(T x) {
  const T result = exp_power<T>({limited(x, 10)}).rounded();
  return is_nan(x) ? not_a_number<T> : result;
}

template <class T>
T exp2(T x) {
  const T tame = limited(x, 11);
  const T whole = std::rint(tame);
  const T result = Power<T>{exp_near_zero(Constants<T>::ln2 * (tame - whole)), static_cast<int>(whole)}.rounded();
  return is_nan(x) ? not_a_number<T> : result;
}

template <class T>
T expm1(T x) {
  if (is_nan(x) || is_below(x, -digits<T>)) return x;
  const Power<T> power = exp_power<T>({limited(x, 10)});
  return power.exponent > 100 ? power.rounded() : less_one(power);
}

/// A positive number as (1 + `offset`) 2^`twos`, with the first factor as near to one as it can be.
template <class T>
struct NearOne {
  explicit NearOne(T x) {
    const Unpacked<T> parts = unpack(x);
    const bool halved = parts.real() > std::numbers::sqrt2_v<T>;
    offset = parts.real() * (halved ? T{0.5} : T{1}) - 1;
    twos = parts.exponent + (halved ? 1 : 0);
  }

  /// log(1 + offset) - offset.
  [[nodiscard]] T curve() const { return offset * offset * (offset * log_rest(offset) - T{0.5}); }

  /// The number's logarithm, plus something small.
  [[nodiscard]] T log_plus(T small) const {
    constexpr Twofold<T> ln2 = Constants<T>::short_ln2;
    const Twofold<T> line = ordered_sum(static_cast<T>(twos) * ln2.high, offset);
    return line.high + (curve() + (line.low + (static_cast<T>(twos) * ln2.low + small)));
  }

  T offset;
  int twos;
};

/// log |x| to ten more bits than a `T` has, or better. With m = (1 + s) / (1 - s), log(m) is 2 atanh(s).
template <class T>
Twofold<T> twofold_log(T x) {
  constexpr Twofold<T> ln2 = Constants<T>::short_ln2;
  constexpr Twofold<T> two_thirds = Constants<T>::two_thirds;
  const NearOne<T> near(x);
  const Twofold<T> s = Twofold<T>{near.offset} / ordered_sum(T{2}, near.offset);
  const Twofold<T> square = s * s;
  const T z = square.rounded();
  const Twofold<T> cubic = s * square * ordered_sum(two_thirds.high, z * atanh_rest(z) + two_thirds.low);
  const Twofold<T> line = ordered_sum(static_cast<T>(near.twos) * ln2.high, 2 * s.high);
  const Twofold<T> sum = ordered_sum(line.high, cubic.high);
  return ordered_sum(sum.high, sum.low + line.low + (2 * s.low + cubic.low) + static_cast<T>(near.twos) * ln2.low);
}

/// `usual` if `x` is finite and above zero, and otherwise what every logarithm gives.
template <class T>
T log_or_limit(T x, T usual) {
  T result = usual;
  if (!(bits_of(x) - 1 < bits_of(infinity<T>) - 1)) {
    result = bits_of(x) == bits_of(infinity<T>) ? x : not_a_number<T>;
    if (is_zero(x)) result = -infinity<T>;
  }
  return result;
}

template <class T>
T log(T x) {
  return log_or_limit(x, NearOne<T>(x).log_plus(0));
}

template <class T>
T log2(T x) {
  const NearOne<T> near(x);
  const Twofold<T> line = Constants<T>::log2_e * near.offset;
  const Twofold<T> sum = ordered_sum(static_cast<T>(near.twos), line.high);
  return log_or_limit(x, sum.high + (sum.low + line.low + near.curve() * std::numbers::log2e_v<T>));
}

template <class T>
T log10(T x) {
  return log_or_limit(x, (twofold_log(x) * Constants<T>::log10_e).rounded());
}

/// log(1 + x), for a finite `x` above -1 that is not tiny.
template <class T>
T finite_log1p(T x) {
  const Twofold<T> sum = exact_sum(T{1}, limited(x, 64));
  return NearOne<T>(1 + x).log_plus(sum.low * reciprocal(sum.high));
}

template <class T>
T log1p(T x) {
  return is_below(x, -digits<T>) ? x : log_or_limit(1 + x, finite_log1p(x));
}

}  // namespace throng::detail::math
