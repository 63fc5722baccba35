#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <type_traits>
#include <utility>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "throng/kernel/fast_math.hpp"

namespace throng::detail {

/// A parameter that any other overload matches better. As a `float` it takes only floats, and as a `double` any number.
template <class T>
struct LastResort {
  template <class From>
    requires std::same_as<From, T> || (std::same_as<T, double> && std::is_arithmetic_v<From>)
  constexpr LastResort(From from) noexcept : value(static_cast<T>(from)) {}

  T value;
};

}  // namespace throng::detail

/// The types and functions that kernels compute with. They are glm's and the standard library's own, so
/// they do not clash with the same names from `<math.h>` or from `using namespace glm`.
namespace throng::kernel {

using glm::bvec2;
using glm::bvec3;
using glm::bvec4;
using glm::ivec2;
using glm::ivec3;
using glm::ivec4;
using glm::mat2;
using glm::mat3;
using glm::mat3x4;
using glm::mat4;
using glm::mat4x3;
using glm::quat;
using glm::uint;
using glm::uvec2;
using glm::uvec3;
using glm::uvec4;
using glm::vec2;
using glm::vec3;
using glm::vec4;
using std::size_t;

using glm::abs;
using glm::acos;
using glm::all;
using glm::angleAxis;
using glm::any;
using glm::asin;
using glm::atan;
using glm::bitCount;
using glm::ceil;
using glm::clamp;
using glm::conjugate;
using glm::cos;
using glm::cosh;
using glm::cross;
using glm::degrees;
using glm::determinant;
using glm::distance;
using glm::dot;
using glm::equal;
using glm::exp;
using glm::exp2;
using glm::findLSB;
using glm::findMSB;
using glm::floatBitsToInt;
using glm::floatBitsToUint;
using glm::floor;
using glm::fract;
using glm::greaterThan;
using glm::greaterThanEqual;
using glm::intBitsToFloat;
using glm::inverse;
using glm::inversesqrt;
using glm::length;
using glm::lessThan;
using glm::lessThanEqual;
using glm::log;
using glm::log2;
using glm::mat3_cast;
using glm::mat4_cast;
using glm::max;
using glm::min;
using glm::mix;
using glm::mod;
using glm::normalize;
using glm::notEqual;
using glm::pow;
using glm::quat_cast;
using glm::quatLookAt;
using glm::radians;
using glm::reflect;
using glm::refract;
using glm::round;
using glm::roundEven;
using glm::sign;
using glm::sin;
using glm::sinh;
using glm::slerp;
using glm::smoothstep;
using glm::sqrt;
using glm::step;
using glm::tan;
using glm::tanh;
using glm::transpose;
using glm::trunc;
using glm::uintBitsToFloat;

// Without the first, C's `abs(int)` can take a float and cut off its fraction.
using std::abs;
using std::atan2;
using std::fmod;

// Programs often have functions of their own with the names below, which a using-declaration would make ambiguous. A
// variadic template gives way to any other function that matches as well, the standard library's among them.
#define THRONG_DETAIL_FROM_STD(name)                                                        \
  template <class... Numbers>                                                               \
    requires(std::is_arithmetic_v<Numbers> && ...)                                          \
  [[nodiscard]] auto name(Numbers... numbers) noexcept -> decltype(std::name(numbers...)) { \
    return std::name(numbers...);                                                           \
  }
THRONG_DETAIL_FROM_STD(acosh)
THRONG_DETAIL_FROM_STD(asinh)
THRONG_DETAIL_FROM_STD(atanh)
THRONG_DETAIL_FROM_STD(cbrt)
THRONG_DETAIL_FROM_STD(copysign)
THRONG_DETAIL_FROM_STD(erf)
THRONG_DETAIL_FROM_STD(erfc)
THRONG_DETAIL_FROM_STD(expm1)
THRONG_DETAIL_FROM_STD(fabs)
THRONG_DETAIL_FROM_STD(fdim)
THRONG_DETAIL_FROM_STD(fma)
THRONG_DETAIL_FROM_STD(fmax)
THRONG_DETAIL_FROM_STD(fmin)
THRONG_DETAIL_FROM_STD(hypot)
THRONG_DETAIL_FROM_STD(isfinite)
THRONG_DETAIL_FROM_STD(isinf)
THRONG_DETAIL_FROM_STD(isnan)
THRONG_DETAIL_FROM_STD(ldexp)
THRONG_DETAIL_FROM_STD(lgamma)
THRONG_DETAIL_FROM_STD(log10)
THRONG_DETAIL_FROM_STD(log1p)
THRONG_DETAIL_FROM_STD(nextafter)
THRONG_DETAIL_FROM_STD(remainder)
THRONG_DETAIL_FROM_STD(rint)
THRONG_DETAIL_FROM_STD(signbit)
THRONG_DETAIL_FROM_STD(tgamma)
#undef THRONG_DETAIL_FROM_STD

template <class... Two>
constexpr auto swap(Two&... two) noexcept(noexcept(std::swap(two...))) -> decltype(std::swap(two...)) {
  std::swap(two...);
}

// A program's own `lerp` of floats must also keep a call such as `lerp(0, 1, t)`.
[[nodiscard]] constexpr float lerp(detail::LastResort<float> a, detail::LastResort<float> b,
                                   detail::LastResort<float> t) noexcept {
  return std::lerp(a.value, b.value, t.value);
}
template <class = void>
[[nodiscard]] constexpr double lerp(detail::LastResort<double> a, detail::LastResort<double> b,
                                    detail::LastResort<double> t) noexcept {
  return std::lerp(a.value, b.value, t.value);
}

}  // namespace throng::kernel
