#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "kernel/ir/math_functions.hpp"
#include "kernel/math/arguments.hpp"
#include "kernel/math/division.hpp"
#include "kernel/math/native.hpp"

namespace math_test {
namespace {

namespace ir = throng::detail::ir;
namespace math = throng::detail::math;
using math::find_native;

template <class T>
const std::vector<Arguments<T>>& cases_for(std::string_view name) {
  static const std::vector<Arguments<T>> cases[] = {
      arguments_for<T>(1, random_cases()), arguments_for<T>(2, random_cases()), arguments_for<T>(3, random_cases())};
  return cases[ir::find_math_function(name)->arguments - 1];
}

template <class T>
std::string call_text(std::string_view name, const Arguments<T>& x) {
  return fmt::format("{}({:a})", name, fmt::join(x.begin(), x.begin() + ir::find_math_function(name)->arguments, ", "));
}

/// In units of the last place. A wrong sign, or a wrong kind of number, is infinitely far off.
template <class T>
double error_of(T result, long double truth) {
  using Limits = std::numeric_limits<T>;
  const auto nearest = static_cast<T>(truth);
  if (!std::isfinite(nearest) || truth == 0) return same(result, nearest) ? 0 : HUGE_VAL;
  if (std::isnan(result) || std::signbit(result) != std::signbit(truth)) return HUGE_VAL;
  const int exponent = std::max(std::ilogb(truth), Limits::min_exponent - 1);
  return static_cast<double>(std::ldexp(std::abs(result - truth), Limits::digits - 1 - exponent));
}

template <class T>
class MathLibrary : public testing::Test {};
using FloatTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(MathLibrary, FloatTypes);

TYPED_TEST(MathLibrary, HasEachFunctionThatTheTypedFormLeavesToIt) {
  for (const ir::MathFunction& function : ir::math_functions) {
    EXPECT_EQ(find_native<TypeParam>(function.name) != nullptr, function.kind == ir::MathFunction::Kind::library)
        << function.name;
  }
}

TYPED_TEST(MathLibrary, GivesCsOwnBitsWhereThoseAreDefined) {
  using T = TypeParam;
  const auto check = [](std::string_view name, auto expected) {
    const auto function = find_native<T>(name);
    for (Arguments<T> x : cases_for<T>(name)) {
      if (name == "ldexp") x[1] = std::isnan(x[1]) ? 0 : std::trunc(x[1]);
      const T result = function(x[0], x[1], x[2]);
      ASSERT_TRUE(same<T>(result, expected(x[0], x[1], x[2]))) << call_text(name, x) << fmt::format(" = {:a}", result);
    }
  };
  check("divide", [](T a, T b, T) { return a / b; });
  check("sqrt", [](T a, T, T) { return std::sqrt(a); });
  check("fmod", [](T a, T b, T) { return std::fmod(a, b); });
  // Some C libraries give a zero remainder the wrong sign.
  check("remainder",
        [](T a, T b, T) { return std::remainder(a, b) == 0 ? std::copysign(T{0}, a) : std::remainder(a, b); });
  check("fma", [](T a, T b, T c) { return std::fma(a, b, c); });
  check("round", [](T a, T, T) { return std::round(a); });
  check("copysign", [](T a, T b, T) { return std::copysign(a, b); });
  check("fdim", [](T a, T b, T) { return std::fdim(a, b); });
  check("nextafter", [](T a, T b, T) { return std::nextafter(a, b); });
  check("ldexp", [](T a, T b, T) { return std::ldexp(a, static_cast<int>(std::clamp<T>(b, -1e6, 1e6))); });
  // IEEE 754's minimumNumber and maximumNumber.
  check("fmin", [](T a, T b, T) { return std::isnan(a) || b < a || (a == b && std::signbit(b)) ? b : a; });
  check("fmax", [](T a, T b, T) { return std::isnan(a) || b > a || (a == b && std::signbit(a)) ? b : a; });
}

TYPED_TEST(MathLibrary, StaysWithinItsErrorBounds) {
  using T = TypeParam;
  using Long = long double;
  if (std::numeric_limits<Long>::digits < std::numeric_limits<T>::digits + 8) GTEST_SKIP() << "no wider type";
  const auto check = [](const std::string& name, double bound, auto truth) {
    const auto function = find_native<T>(name);
    double worst = 0;
    Arguments<T> where{};
    for (const Arguments<T>& x : cases_for<T>(name)) {
      // Wider types would quieten it, and C does not say what it gives.
      if (std::isnan(x[0]) && (word_of(x[0]) >> (std::numeric_limits<T>::digits - 2) & 1) == 0) continue;
      const T result = function(x[0], x[1], x[2]);
      const Long exact = truth(x[0], x[1]);
      const bool near_zero_of_lgamma = name == "lgamma" && x[0] < -2 && std::abs(exact) < 1;
      const double error = near_zero_of_lgamma
                               ? static_cast<double>(std::abs(result - exact)) / std::numeric_limits<T>::epsilon()
                               : error_of(result, exact);
      if (error <= worst) continue;
      worst = error;
      where = x;
    }
    EXPECT_LE(worst, bound) << call_text(name, where);
    testing::Test::RecordProperty(name, fmt::format("{:.2f} ulp", worst));
  };
#define CHECK_UNARY(name, bound) check(#name, bound, [](Long x, Long) { return std::name(x); })
#define CHECK_BINARY(name, bound) check(#name, bound, [](Long x, Long y) { return std::name(x, y); })
  CHECK_UNARY(exp, 1);
  CHECK_UNARY(exp2, 1);
  CHECK_UNARY(expm1, 1.5);
  CHECK_UNARY(log, 1);
  CHECK_UNARY(log2, 1.5);
  CHECK_UNARY(log10, 1);
  CHECK_UNARY(log1p, 1.5);
  CHECK_BINARY(pow, 1);
  CHECK_UNARY(cbrt, 1);
  CHECK_BINARY(hypot, 1.5);
  CHECK_UNARY(sin, 1);
  CHECK_UNARY(cos, 1);
  CHECK_UNARY(tan, 1.5);
  CHECK_UNARY(asin, 1.5);
  CHECK_UNARY(acos, 1.5);
  CHECK_UNARY(atan, 1);
  CHECK_BINARY(atan2, 1);
  CHECK_UNARY(sinh, 2.5);
  CHECK_UNARY(cosh, 2);
  CHECK_UNARY(tanh, 2);
  CHECK_UNARY(asinh, 2);
  CHECK_UNARY(acosh, 2.5);
  CHECK_UNARY(atanh, 2);
  CHECK_UNARY(erf, 2);
  CHECK_UNARY(erfc, 2);
  CHECK_UNARY(lgamma, 3);
  CHECK_UNARY(tgamma, 2);
#undef CHECK_UNARY
#undef CHECK_BINARY
}

TYPED_TEST(MathLibrary, IsExactWhereTheAnswerIsAFloat) {
  using T = TypeParam;
  const auto call = [](std::string_view name, T a, T b = 0) { return find_native<T>(name)(a, b, 0); };
  constexpr T exact_up_to = 2 / std::numeric_limits<T>::epsilon();
  for (int whole = 2; whole < 200; ++whole) {
    const auto base = static_cast<T>(whole);
    T power = 1;
    for (int n = 0; power < exact_up_to; ++n, power *= base) {
      ASSERT_EQ(call("pow", -base, n), n % 2 == 0 ? power : -power) << whole << '^' << n;
      if (whole == 10) {
        ASSERT_EQ(call("log10", power), n);
      }
    }
    ASSERT_EQ(call("pow", base * base, 0.5), base);
    ASSERT_EQ(call("cbrt", -base * base * base), -base);
    ASSERT_EQ(call("hypot", 3 * base, 4 * base), 5 * base);
  }
  using Limits = std::numeric_limits<T>;
  for (int n = Limits::min_exponent - Limits::digits; n < Limits::max_exponent; ++n) {
    ASSERT_EQ(call("exp2", n), std::ldexp(T{1}, n));
    ASSERT_EQ(call("pow", 2, n), std::ldexp(T{1}, n));
    ASSERT_EQ(call("log2", std::ldexp(T{1}, n)), n);
  }
  T factorial = 1;
  for (int n = 1; factorial < exact_up_to; factorial *= n++) ASSERT_EQ(call("tgamma", n), factorial);
  for (const char* name : {"exp", "cos", "cosh", "erfc"}) EXPECT_EQ(call(name, 0), 1) << name;
  EXPECT_EQ(call("acos", -1), std::numbers::pi_v<T>);
  EXPECT_EQ(call("atan2", 1, 1), std::numbers::pi_v<T> / 4);
}

TEST(AngleReduction, ReducesTheAnglesThatAreNearestToAMultipleOfARightAngle) {
  // The worst cases of the two formats, and the worst float below 1024.
  for (const float x : {0x1.f37c8ap95f, 0x1.f9cbe2p7f}) {
    EXPECT_LE(error_of(find_native<float>("cos")(x, 0, 0), std::cos(static_cast<long double>(x))), 1) << x;
  }
  const double x = std::ldexp(6381956970095103.0, 797);
  EXPECT_LE(error_of(find_native<double>("cos")(x, 0, 0), -4.6871659242546276111e-19L), 1);
}

/// A device whose estimates are off by so many places.
template <int places>
struct RoughEstimates {
  static float inverse(float x) { return moved(1 / x, places); }
  static float inverse_root(float x) { return moved(1 / std::sqrt(x), places); }
};

TYPED_TEST(MathLibrary, CorrectsADevicesRoughEstimates) {
  using T = TypeParam;
  const auto check = []<class Estimates>(Estimates) {
    for (const auto& [a, b, unused] : cases_for<T>("divide")) {
      ASSERT_TRUE(same(math::divide<T, Estimates>(a, b), a / b)) << fmt::format("{:a} {:a}", a, b);
      ASSERT_TRUE(same(math::sqrt<T, Estimates>(a), std::sqrt(a))) << fmt::format("{:a}", a);
      ASSERT_TRUE(same(math::left_over<T, Estimates>(a, b, false), std::fmod(a, b))) << fmt::format("{:a} {:a}", a, b);
    }
  };
  check(RoughEstimates<-16>{});
  check(RoughEstimates<16>{});
}

#ifdef __SSE2__
TYPED_TEST(MathLibrary, GivesTheSameBitsWhenSubnormalsAreFlushed) {
  using T = TypeParam;
  constexpr unsigned flush_results_and_operands = 0x8040;
  const unsigned usual = _mm_getcsr();
  for (const ir::MathFunction& entry : ir::math_functions) {
    const auto function = find_native<T>(entry.name);
    if (function == nullptr) continue;
    for (const Arguments<T>& x : cases_for<T>(entry.name)) {
      _mm_setcsr(usual | flush_results_and_operands);
      const T flushed = function(x[0], x[1], x[2]);
      _mm_setcsr(usual);
      ASSERT_EQ(word_of(flushed), word_of(function(x[0], x[1], x[2]))) << call_text(entry.name, x);
    }
  }
}
#endif

}  // namespace
}  // namespace math_test
