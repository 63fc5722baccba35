#pragma once

#include <cmath>
#include <numbers>

#include "kernel/math/coefficients.hpp"
#include "kernel/math/division.hpp"
#include "kernel/math/exponential.hpp"
#include "kernel/math/format.hpp"
#include "kernel/math/trigonometric.hpp"
#include "kernel/math/twofold.hpp"

// The error function and the gamma function.
namespace throng::detail::math {

/// erfc |x|, for |x| >= 1/2.
template <class T>
T erfc_tail(T x) {
  const T size = magnitude(limited(x, 5));
  const Power<T> bell = exp_power(twofold_product(size, -size));
  const T rest = erfc_rest((size - 3) * reciprocal(size + 3));
  const Twofold<T> factor = normalised(bell.factor) * ordered_sum(T{1}, rest) / ordered_sum(2 * size, T{1});
  return Power<T>{factor, bell.exponent}.rounded();
}

template <class T>
T erf(T x) {
  if (is_nan(x)) return not_a_number<T>;
  if (!is_below(x, 0)) return copysign(1 - erfc_tail(x), x);
  const Unpacked<T> parts = unpack(x);
  return copysign(scaled(parts.real() + parts.real() * erf_rest(x * x), parts.exponent), x);
}

template <class T>
T erfc(T x) {
  if (is_nan(x)) return not_a_number<T>;
  if (is_below(x, -1)) return (ordered_sum(T{1}, -x) + Twofold<T>{-x * erf_rest(x * x)}).rounded();
  const T tail = erfc_tail(x);
  return is_negative(x) ? 2 - tail : tail;
}

/// The gamma function as `factor` e^`exponent`, for an `x` that is no pole, and neither tiny nor huge.
template <class T>
struct Gamma {
  explicit Gamma(T x) {
    // gamma(z) = gamma(z + 1) / z leads to where Stirling's series is good.
    const T size = magnitude(x);
    Twofold<T> product{1};
    Twofold<T> z{size};
    for (int steps = 1; z.high < 8; ++steps) {
      product = product * z;
      z = exact_sum(size, static_cast<T>(steps));
    }
    const T inverse = reciprocal(z.high);
    const Twofold<T> log_z = twofold_log(z.high) + Twofold<T>{z.low * inverse};
    exponent = normalised((z + Twofold<T>{-0.5}) * log_z + -z + Constants<T>::log_root_two_pi +
                          Twofold<T>{inverse * stirling_rest(inverse * inverse)});
    if (is_negative(x)) {
      // gamma(x) gamma(-x) = -pi / (x sin(pi x)).
      const T quadrants = std::rint(2 * x);
      const Angle<T> angle{static_cast<int>(quadrants - 4 * std::floor(quadrants * T{0.25})),
                           Constants<T>::pi * (x - quadrants * T{0.5})};
      factor = Constants<T>::pi * product / (normalised(sine_of(angle)) * size);
      exponent = -exponent;
    } else {
      factor = Twofold<T>{1} / product;
    }
  }

  Twofold<T> factor{};
  Twofold<T> exponent{};
};

/// Whether it is one of -1, -2 and so on, or -infinity.
template <class T>
bool is_negative_whole(T x) {
  return is_negative(x) && !is_below(x, 0) && (!is_below(x, digits<T>) || std::floor(x) == x);
}

template <class T>
T tgamma(T x) {
  if (is_nan(x) || is_negative_whole(x)) return not_a_number<T>;
  if (is_below(x, -digits<T> - 4)) return divide(T{1}, x);
  if (!is_below(x, 8)) {
    return is_negative(x) ? negated_if(x - 2 * std::floor(x * T{0.5}) > 1, T{0}) : infinity<T>;
  }
  const Gamma<T> gamma(x);
  const Power<T> power = exp_power(gamma.exponent);
  const T factor = (normalised(power.factor) * gamma.factor).rounded();
  return copysign(scaled(magnitude(factor), power.exponent), factor);
}

/// Near its zeros below -2 the error is a fraction of an ulp of one, and not of the result.
template <class T>
T lgamma(T x) {
  if (is_nan(x)) return not_a_number<T>;
  if (is_zero(x) || is_infinite(x) || is_negative_whole(x)) return infinity<T>;
  if (is_below(x, -digits<T> - 4) || !is_below(x, digits<T> + 4)) {
    const T log_x = NearOne<T>(x).log_plus(0);
    return is_below(x, 0) ? -log_x : x * (log_x - 1);
  }
  if (x > T{0.75} && x < T{2.25}) {
    return x == 1 ? 0 : (twofold_product(x - 1, x - 2) * lgamma_rest(x - T{1.5})).rounded();
  }
  const Gamma<T> gamma(x);
  const Twofold<T> correction{gamma.factor.low * reciprocal(gamma.factor.high)};
  return (gamma.exponent + twofold_log(gamma.factor.high) + correction).rounded();
}

}  // namespace throng::detail::math
