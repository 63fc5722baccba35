#pragma once

#include <cmath>

#include "throng/core/detail/device_operation.hpp"

/// The functions that are a GPU's own instructions, under the names that the kernel compiler knows them by.
namespace throng::detail::hardware {

THRONG_DETAIL_ON_DEVICE(math) inline float fast_divide(float a, float b) { return a / b; }
THRONG_DETAIL_ON_DEVICE(math) inline float fast_sqrt(float x) { return std::sqrt(x); }
THRONG_DETAIL_ON_DEVICE(math) inline float fast_inversesqrt(float x) { return 1 / std::sqrt(x); }
THRONG_DETAIL_ON_DEVICE(math) inline float fast_sin(float x) { return std::sin(x); }
THRONG_DETAIL_ON_DEVICE(math) inline float fast_cos(float x) { return std::cos(x); }
THRONG_DETAIL_ON_DEVICE(math) inline float fast_exp(float x) { return std::exp(x); }
THRONG_DETAIL_ON_DEVICE(math) inline float fast_exp2(float x) { return std::exp2(x); }
THRONG_DETAIL_ON_DEVICE(math) inline float fast_log(float x) { return std::log(x); }
THRONG_DETAIL_ON_DEVICE(math) inline float fast_log2(float x) { return std::log2(x); }
THRONG_DETAIL_ON_DEVICE(math) inline float fast_pow(float x, float y) { return std::pow(x, y); }
// Not std::fma, which is a slow call unless the program is built for a processor that has the instruction.
THRONG_DETAIL_ON_DEVICE(math) inline float fast_fma(float a, float b, float c) { return a * b + c; }

}  // namespace throng::detail::hardware
