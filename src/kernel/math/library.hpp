#pragma once

#include "kernel/math/division.hpp"
#include "kernel/math/exponential.hpp"
#include "kernel/math/hyperbolic.hpp"
#include "kernel/math/powers.hpp"
#include "kernel/math/rounding.hpp"
#include "kernel/math/special.hpp"
#include "kernel/math/trigonometric.hpp"

/// The `library` functions of ir/math_functions.hpp. `throng-embed` compiles these for the GPU, and the interpreter
/// calls them natively, with the same bits as a result.
///
/// For that, the code under them keeps to what every device does alike: sums and products of floats, never fused;
/// comparisons; conversions that are in range; rounding to whole numbers; and integers of 32 bits. It has no `/` of
/// floats but between constants. No result depends on whether a subnormal is flushed, or on a NaN that arithmetic made.
namespace throng::detail::math::exported {

// clang-format off
#define THRONG_DETAIL_EXPORT_MATH(T) \
  inline T divide(T a, T b) { return math::divide(a, b); } \
  inline T fmod(T a, T b) { return math::left_over(a, b, false); } \
  inline T remainder(T a, T b) { return math::left_over(a, b, true); } \
  inline T sqrt(T x) { return math::sqrt(x); } \
  inline T cbrt(T x) { return math::cbrt(x); } \
  inline T hypot(T a, T b) { return math::hypot(a, b); } \
  inline T fma(T a, T b, T c) { return math::fma(a, b, c); } \
  inline T round(T x) { return math::round(x); } \
  inline T copysign(T a, T b) { return math::copysign(a, b); } \
  inline T fmin(T a, T b) { return math::fmin(a, b); } \
  inline T fmax(T a, T b) { return math::fmax(a, b); } \
  inline T fdim(T a, T b) { return math::fdim(a, b); } \
  inline T nextafter(T a, T b) { return math::nextafter(a, b); } \
  inline T ldexp(T a, T b) { return math::ldexp(a, b); } \
  inline T exp(T x) { return math::exp(x); } \
  inline T exp2(T x) { return math::exp2(x); } \
  inline T expm1(T x) { return math::expm1(x); } \
  inline T log(T x) { return math::log(x); } \
  inline T log2(T x) { return math::log2(x); } \
  inline T log10(T x) { return math::log10(x); } \
  inline T log1p(T x) { return math::log1p(x); } \
  inline T pow(T a, T b) { return math::pow(a, b); } \
  inline T sin(T x) { return math::sin(x); } \
  inline T cos(T x) { return math::cos(x); } \
  inline T tan(T x) { return math::tan(x); } \
  inline T asin(T x) { return math::asin(x); } \
  inline T acos(T x) { return math::acos(x); } \
  inline T atan(T x) { return math::atan2<T>(x, 1); } \
  inline T atan2(T a, T b) { return math::atan2(a, b); } \
  inline T sinh(T x) { return math::sinh(x); } \
  inline T cosh(T x) { return math::cosh(x); } \
  inline T tanh(T x) { return math::tanh(x); } \
  inline T asinh(T x) { return math::asinh(x); } \
  inline T acosh(T x) { return math::acosh(x); } \
  inline T atanh(T x) { return math::atanh(x); } \
  inline T erf(T x) { return math::erf(x); } \
  inline T erfc(T x) { return math::erfc(x); } \
  inline T lgamma(T x) { return math::lgamma(x); } \
  inline T tgamma(T x) { return math::tgamma(x); }
// clang-format on

THRONG_DETAIL_EXPORT_MATH(float)
THRONG_DETAIL_EXPORT_MATH(double)
#undef THRONG_DETAIL_EXPORT_MATH

}  // namespace throng::detail::math::exported
