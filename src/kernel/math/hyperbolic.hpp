#pragma once

#include <numbers>

#include "kernel/math/division.hpp"
#include "kernel/math/exponential.hpp"
#include "kernel/math/format.hpp"
#include "kernel/math/twofold.hpp"

// The hyperbolic functions and their inverses.
namespace throng::detail::math {

/// e^|x| / 2, which is all of sinh and cosh once |x| is 32.
template <class T>
Power<T> half_exp(T x) {
  const Power<T> power = exp_power<T>({magnitude(limited(x, 10))});
  return {power.factor, power.exponent - 1};
}

template <class T>
T sinh(T x) {
  const Power<T> half = half_exp(x);
  if (!is_below(x, 5)) return odd_function(x, !is_nan(x), half.rounded());
  const T rise = less_one<T>({half.factor, half.exponent + 1});
  return odd_function(x, true, T{0.5} * (rise + quotient(rise, exact_sum(rise, T{1}))));
}

template <class T>
T cosh(T x) {
  const T half = half_exp(x).rounded();
  if (is_nan(x)) return not_a_number<T>;
  return is_below(x, 5) ? half + quotient<T>(0.25, {half}) : half;
}

template <class T>
T tanh(T x) {
  const T rise = less_one(exp_power<T>({2 * magnitude(limited(x, 5))}));
  return odd_function(x, !is_nan(x), quotient(rise, exact_sum(rise, T{2})));
}

/// The inverses are log(1 + `excess`), which is log(2 |x|) where a square would be too large.
template <class T>
T inverse_hyperbolic(T x, T excess) {
  const bool large = !is_below(x, 30);
  const T result = finite_log1p(large ? magnitude(x) - 1 : excess) + (large ? std::numbers::ln2_v<T> : 0);
  return is_infinite(x) ? infinity<T> : result;
}

template <class T>
T asinh(T x) {
  const T size = magnitude(limited(x, 30));
  const T square = size * size;
  const T excess = size + quotient(square, ordered_sum(normal_root(1 + square), T{1}));
  return odd_function(x, !is_nan(x), inverse_hyperbolic(x, excess));
}

template <class T>
T acosh(T x) {
  if (is_nan(x) || precedes(x, T{1})) return not_a_number<T>;
  const T over = limited(x, 30) - 1;
  return inverse_hyperbolic(x, over + sqrt(2 * over + over * over));
}

template <class T>
T atanh(T x) {
  const T size = magnitude(x);
  const T result = is_below(x, 0) ? T{0.5} * finite_log1p(quotient(2 * size, ordered_sum(T{1}, -size))) : infinity<T>;
  return odd_function(x, !exceeds(x, T{1}), result);
}

}  // namespace throng::detail::math
