#pragma once

#include <cmath>

#include <glm/glm.hpp>

#include "throng/kernel/detail/hardware_math.hpp"

namespace throng::detail {

/// One lane of a vector, or a number that stands for all lanes.
inline float lane_of(float all, glm::length_t /*lane*/) { return all; }
template <glm::length_t L, glm::qualifier Q>
float lane_of(const glm::vec<L, float, Q>& vector, glm::length_t lane) {
  return vector[lane];
}

/// The vector of `function`'s results for each lane of the arguments.
template <auto function, glm::length_t L, glm::qualifier Q, class... Others>
glm::vec<L, float, Q> by_lane(const glm::vec<L, float, Q>& first, const Others&... others) {
  const auto at = [&](glm::length_t lane) { return function(first[lane], detail::lane_of(others, lane)...); };
  if constexpr (L == 2) {
    return {at(0), at(1)};
  } else if constexpr (L == 3) {
    return {at(0), at(1), at(2)};
  } else {
    return {at(0), at(1), at(2), at(3)};
  }
}

}  // namespace throng::detail

/// The GPU's own float functions, which are quicker and rougher than the usual ones, and differ between devices. On the
/// CPU, and under `WorldOptions::exact_floats`, they are as accurate as the usual ones.
///
/// Each takes floats, or a vector of them and then vectors or floats. All are templates, so that a program's own
/// function of the same name is preferred.
namespace throng::kernel {

#define THRONG_DETAIL_FAST_FUNCTION(name, parameters, arguments)                                      \
  template <class = void>                                                                             \
  [[nodiscard]] float name parameters {                                                               \
    return detail::hardware::name arguments;                                                          \
  }                                                                                                   \
  template <glm::length_t L, glm::qualifier Q, class... Others>                                       \
  [[nodiscard]] glm::vec<L, float, Q> name(const glm::vec<L, float, Q>& x, const Others&... others) { \
    return detail::by_lane<detail::hardware::name>(x, others...);                                     \
  }

/// Within 2.5 ulp, if |b| is from 2^-126 to 2^126.
THRONG_DETAIL_FAST_FUNCTION(fast_divide, (float a, float b), (a, b))
/// These two are within a few ulp. The argument must not be negative, nor zero for the second.
THRONG_DETAIL_FAST_FUNCTION(fast_sqrt, (float x), (x))
THRONG_DETAIL_FAST_FUNCTION(fast_inversesqrt, (float x), (x))
/// These two are within 2^-11, for angles from -pi to pi.
THRONG_DETAIL_FAST_FUNCTION(fast_sin, (float x), (x))
THRONG_DETAIL_FAST_FUNCTION(fast_cos, (float x), (x))
/// These two are within 3 + 2 |x| ulp.
THRONG_DETAIL_FAST_FUNCTION(fast_exp, (float x), (x))
THRONG_DETAIL_FAST_FUNCTION(fast_exp2, (float x), (x))
/// These two are within 3 ulp, or 2^-21 for arguments from 0.5 to 2. The argument must be above zero.
THRONG_DETAIL_FAST_FUNCTION(fast_log, (float x), (x))
THRONG_DETAIL_FAST_FUNCTION(fast_log2, (float x), (x))
/// `fast_exp2(y * fast_log2(x))`, so `x` must be above zero.
THRONG_DETAIL_FAST_FUNCTION(fast_pow, (float x, float y), (x, y))
/// `a * b + c`, rounded once or twice, whichever is quicker.
THRONG_DETAIL_FAST_FUNCTION(fast_fma, (float a, float b, float c), (a, b, c))

#undef THRONG_DETAIL_FAST_FUNCTION

template <glm::length_t L, glm::qualifier Q>
[[nodiscard]] float fast_length(const glm::vec<L, float, Q>& v) {
  return detail::hardware::fast_sqrt(glm::dot(v, v));
}

template <glm::length_t L, glm::qualifier Q>
[[nodiscard]] float fast_distance(const glm::vec<L, float, Q>& a, const glm::vec<L, float, Q>& b) {
  return kernel::fast_length(b - a);
}

/// The vector must not be zero.
template <glm::length_t L, glm::qualifier Q>
[[nodiscard]] glm::vec<L, float, Q> fast_normalize(const glm::vec<L, float, Q>& v) {
  return v * detail::hardware::fast_inversesqrt(glm::dot(v, v));
}

/// As `mod`, except that near a multiple of `b` the result may be at either end of its range.
template <class = void>
[[nodiscard]] float fast_mod(float a, float b) {
  return a - b * std::floor(detail::hardware::fast_divide(a, b));
}
template <glm::length_t L, glm::qualifier Q, class Divisor>
[[nodiscard]] glm::vec<L, float, Q> fast_mod(const glm::vec<L, float, Q>& a, const Divisor& b) {
  return a - glm::vec<L, float, Q>(b) * glm::floor(kernel::fast_divide(a, b));
}

}  // namespace throng::kernel
