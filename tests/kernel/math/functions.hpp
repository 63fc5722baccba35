#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <string_view>

#include "throng/kernel/kernel.hpp"

namespace math_test {
using namespace throng::kernel;

/// The functions are in groups of ten, with a shader for each group and type.
inline constexpr std::array<std::array<std::string_view, 10>, 4> groups{{
    {"divide", "sqrt", "fmod", "exp", "log", "pow", "sin", "cos", "atan2", "acos"},
    {"remainder", "fma", "round", "copysign", "fmin", "fmax", "fdim", "nextafter", "ldexp", "hypot"},
    {"cbrt", "exp2", "expm1", "log2", "log10", "log1p", "tan", "asin", "atan", "erf"},
    {"sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erfc", "lgamma", "tgamma"},
}};

struct FloatCase {
  std::array<float, 3> arguments;
  int steps;
  std::array<float, 10> results;
};
THRONG_FIELDS(FloatCase, arguments, steps, results);

struct DoubleCase {
  std::array<double, 3> arguments;
  int steps;
  std::array<double, 10> results;
};
THRONG_FIELDS(DoubleCase, arguments, steps, results);

template <std::size_t group, class Case>
void compute(Case& row) {
  const auto [x, y, z] = row.arguments;
  if constexpr (group == 0) {
    row.results = {x / y, sqrt(x), fmod(x, y), exp(x), log(x), pow(x, y), sin(x), cos(x), atan2(x, y), acos(x)};
  } else if constexpr (group == 1) {
    row.results = {remainder(x, y), fma(x, y, z), round(x),        copysign(x, y),      fmin(x, y),
                   fmax(x, y),      fdim(x, y),   nextafter(x, y), ldexp(x, row.steps), hypot(x, y)};
  } else if constexpr (group == 2) {
    row.results = {cbrt(x), exp2(x), expm1(x), log2(x), log10(x), log1p(x), tan(x), asin(x), atan(x), erf(x)};
  } else {
    row.results = {sinh(x), cosh(x), tanh(x), asinh(x), acosh(x), atanh(x), erfc(x), lgamma(x), tgamma(x)};
  }
}

THRONG_KERNEL void float_common(FloatCase& row) { compute<0>(row); }
THRONG_KERNEL void float_exact(FloatCase& row) { compute<1>(row); }
THRONG_KERNEL void float_less_common(FloatCase& row) { compute<2>(row); }
THRONG_KERNEL void float_rare(FloatCase& row) { compute<3>(row); }
THRONG_KERNEL void double_common(DoubleCase& row) { compute<0>(row); }
THRONG_KERNEL void double_exact(DoubleCase& row) { compute<1>(row); }
THRONG_KERNEL void double_less_common(DoubleCase& row) { compute<2>(row); }
THRONG_KERNEL void double_rare(DoubleCase& row) { compute<3>(row); }

/// What a driver gets wrong when it is left to itself. The arguments are k, 1e8 and zero.
THRONG_KERNEL void pitfalls(FloatCase& row) {
  const auto [k, large, zero] = row.arguments;
  const float nan = zero / zero;
  const float infinite = 1 / zero;
  const auto number = [](bool truth) { return truth ? 1.0f : 0.0f; };
  row.steps = static_cast<int>(41 * k / 41.0f);
  row.results = {fmod(41 * k, 41.0f), mod(41 * k, 41.0f), (large + 1) - large,
                 // 2^-24 if it is fused.
                 (zero + 0x1.001p0f) * (zero + 0x1.001p0f) - 0x1.002p0f,
                 number(nan != nan),  // NOLINT(misc-redundant-expression)
                 number(isnan(nan * 0)),
                 number(isnan(infinite - infinite)),  // NOLINT(misc-redundant-expression)
                 number(!(nan < 1) && !(nan >= 1)), number(isinf(infinite) && !isfinite(nan)), 1 / -zero};
}

/// Those that a GPU has itself, and identities that do not hold for floats.
template <class Case>
void compute_plain(Case& row) {
  const auto x = row.arguments[0];
  row.results = {fabs(x), floor(x), ceil(x), trunc(x), rint(x), x * 0, x + 0, 0 - x, -x, 0 * x * x};
}
THRONG_KERNEL void float_plain(FloatCase& row) { compute_plain(row); }
THRONG_KERNEL void double_plain(DoubleCase& row) { compute_plain(row); }

/// What the last turn of a loop computed is used after it, while other rows' loops go on.
THRONG_KERNEL void last_turn(FloatCase& row) {
  float rest = row.arguments[0];
  float part = 0;
  int turns = row.steps;
  do {
    part = floor(rest * 0.25f);
    rest -= part;
  } while (--turns > 0);
  row.results = {part, rest};
}

THRONG_KERNEL void rough(FloatCase& row) {
  const auto [x, y, z] = row.arguments;
  row.results = {fast_divide(x, y),
                 fast_length(vec2(x, y)),
                 fast_normalize(vec2(x, y)).x,
                 fast_sin(z),
                 fast_cos(vec2(z)).y,
                 fast_exp(z),
                 fast_log(x),
                 fast_exp2(z) + fast_log2(y),
                 fast_pow(x, y),
                 fast_fma(x, y, fast_mod(y, x))};
}

}  // namespace math_test
