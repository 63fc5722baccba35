#include <cmath>
#include <string>
#include <type_traits>

#include <gtest/gtest.h>

#include "throng/kernel/math.hpp"

// Each namespace stands for a program. What it declares beside the using-directives is found as if it were global.
namespace plain_program {
using namespace throng::kernel;

TEST(MathNames, KeepFloatsFloats) {
  static_assert(std::is_same_v<decltype(hypot(3.0f, 4.0f) + erf(1.0f) + lgamma(1.0f) + log1p(1.0f)), float>);
  static_assert(std::is_same_v<decltype(lerp(0.0f, 1.0f, 0.5f)), float>);
  static_assert(std::is_same_v<decltype(lerp(0, 1.0f, 0.5f)), double>);
  EXPECT_EQ(hypot(3.0f, 4.0f), 5);
  EXPECT_FLOAT_EQ(hypot(2.0f, 3.0f, 6.0f), 7);
  EXPECT_EQ(lerp(2.0f, 4.0f, 0.25f), 2.5f);
  EXPECT_TRUE(isnan(NAN) && isinf(INFINITY) && isfinite(1.0) && any(isnan(vec2(1, NAN))));
  size_t a = 1;
  size_t b = 2;
  swap(a, b);
  EXPECT_EQ(a, 2);
  EXPECT_EQ(quat_cast(mat3(1)), quatLookAt(vec3(0, 0, -1), vec3(0, 1, 0)));
}

TEST(FastMath, WorksLaneByLane) {
  EXPECT_EQ(fast_divide(1, 4), 0.25f);
  EXPECT_EQ(fast_divide(vec3(2, 4, 6), 2), vec3(1, 2, 3));
  EXPECT_EQ(fast_divide(vec2(2, 9), vec2(2, 3)), vec2(1, 3));
  EXPECT_EQ(fast_sqrt(vec4(1, 4, 9, 16)), vec4(1, 2, 3, 4));
  EXPECT_EQ(fast_inversesqrt(vec2(4, 16)), vec2(0.5f, 0.25f));
  EXPECT_EQ(fast_pow(vec2(2, 3), 2), vec2(4, 9));
  EXPECT_EQ(fast_fma(vec2(2, 3), 4, vec2(1, 2)), vec2(9, 14));
  EXPECT_EQ(fast_log2(fast_exp2(vec2(3, 5))), vec2(3, 5));
  EXPECT_NEAR(fast_log(fast_exp(2)), 2, 1e-6);
  EXPECT_EQ(vec2(fast_sin(0), fast_cos(0)), vec2(0, 1));
  EXPECT_EQ(fast_distance(vec2(1, 1), vec2(4, 5)), 5);
  EXPECT_EQ(fast_normalize(vec3(0, 4, 0)), vec3(0, 1, 0));
  EXPECT_EQ(fast_mod(-1, 4), 3);
  EXPECT_EQ(fast_mod(vec2(5, -1), 4.0f), vec2(1, 3));
}
}  // namespace plain_program

namespace program_with_every_directive {
using namespace glm;
using namespace std;
using namespace throng::kernel;

TEST(MathNames, AreNotAmbiguousBesideGlmsAndTheStandardLibrarys) {
  EXPECT_EQ(
      hypot(3.0f, 4) + hypot(3.0f, 4.0f) + lerp(0.0f, 2.0f, 0.5f) + lerp(0, 2, 0.5) + erf(0) + fma(1.0f, 1.0f, 1.0f),
      14);
  EXPECT_FALSE(isnan(1.0f) || isinf(1.0) || isnan(1) || isinf(vec2(1)).x);
  string a = "a";
  string b = "b";
  swap(a, b);
  swap(a[0], b[0]);
  EXPECT_EQ(a, "a");
}
}  // namespace program_with_every_directive

namespace own_functions {
inline float lerp(float /*a*/, float /*b*/, float /*t*/) { return 42; }
inline float hypot(float /*a*/, float /*b*/) { return 42; }
inline float fast_sqrt(float /*x*/) { return 42; }
inline float fast_length(glm::vec2 /*v*/) { return 42; }
template <class T>
int isnan(T /*x*/) {
  return 42;
}
template <class T>
void swap(T& a, T& /*b*/) noexcept {
  a = 42;
}
}  // namespace own_functions

namespace program_with_its_own {
using namespace own_functions;
using namespace throng::kernel;

TEST(MathNames, GiveWayToAProgramsOwnFunctions) {
  int a = 1;
  int b = 2;
  swap(a, b);
  EXPECT_EQ(a, 42);
  EXPECT_EQ(lerp(0, 1, 0.5), 42);
  EXPECT_EQ(lerp(0.0f, 1.0f, 0.5f), 42);
  EXPECT_EQ(hypot(3.0f, 4.0f), 42);
  EXPECT_EQ(isnan(1.0f), 42);
  EXPECT_EQ(fast_sqrt(4), 42);
  EXPECT_EQ(fast_length(vec2(1)), 42);
}
}  // namespace program_with_its_own
