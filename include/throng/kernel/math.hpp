#pragma once

#include <cmath>
#include <cstdint>
#include <cstdlib>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

/// The types and functions that kernels compute with. They are glm's and the standard library's own, and no copies, so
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

}  // namespace throng::kernel
