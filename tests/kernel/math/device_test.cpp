#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "functions.kernels.hpp"
#include "kernel/math/arguments.hpp"
#include "kernel/math/native.hpp"
#include "support/gpu.hpp"

namespace math_test {
namespace {

/// A GPU may flush the others.
template <class Case>
std::vector<Case> cases_without_subnormals() {
  std::vector<Case> cases;
  for (const auto& x : arguments_for<typename decltype(Case::results)::value_type>(1, random_cases())) {
    if (std::fpclassify(x[0]) != FP_SUBNORMAL) cases.push_back({x});
  }
  return cases;
}

class MathOnTheGpu : public testing::Test {
 protected:
  template <class Case, class Kernel>
  void expect_native_bits(const Kernel& kernel, std::size_t group) {
    using T = typename decltype(Case::results)::value_type;
    std::vector<Case> cases;
    for (std::size_t arity = 1; arity <= 3; ++arity) {
      for (const Arguments<T>& x : arguments_for<T>(arity, random_cases())) {
        cases.push_back({x, std::abs(x[1]) < 1e6 ? static_cast<int>(x[1]) : 0});
      }
    }
    std::vector<Entity> entities(cases.size());
    for (std::size_t n = 0; n < cases.size(); ++n) entities[n] = world.spawn(cases[n]);
    world.run(kernel, throng::on_gpu);
    for (std::size_t n = 0; n < cases.size(); ++n) cases[n].results = world.get<Case>(entities[n]).results;

    for (std::size_t slot = 0; slot < groups[group].size() && !groups[group][slot].empty(); ++slot) {
      const std::string_view name = groups[group][slot];
      const auto function = throng::detail::math::find_native<T>(name);
      for (const auto& [x, steps, results] : cases) {
        const T native = function(x[0], name == "ldexp" ? static_cast<T>(steps) : x[1], x[2]);
        if (word_of(results[slot]) == word_of(native)) continue;
        ADD_FAILURE() << fmt::format("{}({:a}) is {:a} ({:x}), and natively {:a} ({:x})", name, fmt::join(x, ", "),
                                     results[slot], word_of(results[slot]), native, word_of(native));
        break;
      }
    }
  }

  /// The kernel is its own reference, since the compiler builds it for the CPU. NaNs may differ.
  template <class Case, class Kernel>
  void expect_same_as_cpu(const Kernel& kernel, const std::vector<Case>& cases) {
    std::vector<Entity> entities(cases.size());
    for (std::size_t n = 0; n < cases.size(); ++n) entities[n] = world.spawn(cases[n]);
    world.run(kernel, throng::on_gpu);
    std::vector<Case> from_gpu(cases.size());
    for (std::size_t n = 0; n < cases.size(); ++n) from_gpu[n] = world.get<Case>(entities[n]);
    world.run(kernel, throng::on_cpu);
    for (std::size_t slot = 0; slot < cases[0].results.size(); ++slot) {
      for (std::size_t n = 0; n < cases.size(); ++n) {
        const auto expected = world.get<Case>(entities[n]).results[slot];
        if (same(from_gpu[n].results[slot], expected)) continue;
        ADD_FAILURE() << fmt::format("result {} for {:a} is {:a}, and on the CPU {:a}", slot, cases[n].arguments[0],
                                     from_gpu[n].results[slot], expected);
        break;
      }
    }
  }

  throng::World world{throng::test::shared_context()};
};

TEST_F(MathOnTheGpu, CommonFunctionsOfFloatsGiveTheNativeBits) {
  expect_native_bits<FloatCase>(kernels::float_common, 0);
}

TEST_F(MathOnTheGpu, OtherFunctionsOfFloatsGiveTheNativeBits) {
  expect_native_bits<FloatCase>(kernels::float_exact, 1);
  expect_native_bits<FloatCase>(kernels::float_less_common, 2);
  expect_native_bits<FloatCase>(kernels::float_rare, 3);
}

TEST_F(MathOnTheGpu, FunctionsOfDoublesGiveTheNativeBits) {
  expect_native_bits<DoubleCase>(kernels::double_common, 0);
  expect_native_bits<DoubleCase>(kernels::double_exact, 1);
  expect_native_bits<DoubleCase>(kernels::double_less_common, 2);
  expect_native_bits<DoubleCase>(kernels::double_rare, 3);
}

TEST_F(MathOnTheGpu, UnderExactFloatsFunctionsGiveTheInterpretersBits) {
  const auto compare = []<class Case>(Case, const auto&... kernel) {
    throng::World worlds[] = {throng::World({.exact_floats = true}),
                              throng::World(throng::test::shared_context(), {.exact_floats = true})};
    for (const auto& x : arguments_for<typename decltype(Case::results)::value_type>(2, random_cases())) {
      for (throng::World& each : worlds) each.spawn(Case{x, static_cast<int>(word_of(x[2]) % 600) - 300});
    }
    const auto agree = [&](const auto& which) {
      worlds[0].run(which, throng::on_cpu);
      worlds[1].run(which, throng::on_gpu);
      EXPECT_EQ(worlds[0].hash(), worlds[1].hash()) << which.definition.name;
    };
    (agree(kernel), ...);
  };
  compare(FloatCase{}, kernels::float_common, kernels::float_exact, kernels::float_less_common, kernels::float_rare,
          kernels::float_plain, kernels::rough);
  compare(DoubleCase{}, kernels::double_common, kernels::double_exact, kernels::double_plain);
}

TEST_F(MathOnTheGpu, ArithmeticIsThatOfCppByDefault) {
  std::vector<Entity> entities(100);
  for (int k = 0; k < 100; ++k) entities[k] = world.spawn(FloatCase{{static_cast<float>(k), 1e8f, 0}});
  world.run(kernels::pitfalls, throng::on_gpu);
  for (int k = 0; k < 100; ++k) {
    const auto& row = world.get<FloatCase>(entities[k]);
    ASSERT_EQ(row.steps, k);
    ASSERT_THAT(row.results, testing::ElementsAre(0, 0, 0, 0, 1, 1, 1, 1, 1, -std::numeric_limits<float>::infinity()));
  }
}

TEST_F(MathOnTheGpu, KeepsNansAndTheSignOfZero) {
  expect_same_as_cpu(kernels::float_plain, cases_without_subnormals<FloatCase>());
  expect_same_as_cpu(kernels::double_plain, cases_without_subnormals<DoubleCase>());
}

TEST_F(MathOnTheGpu, KeepsWhatARowsLastTurnOfALoopComputed) {
  std::vector<FloatCase> cases(16);
  for (int n = 0; n < 16; ++n) cases[n] = {{1000}, n};
  expect_same_as_cpu(kernels::last_turn, cases);
}

TEST_F(MathOnTheGpu, FastFunctionsAreClose) {
  const Entity entity = world.spawn(FloatCase{{3, 4, 1}});
  world.run(kernels::rough, throng::on_gpu);
  const float expected[] = {0.75f, 5, 0.6f, 0.84147f, 0.5403f, std::numbers::e_v<float>, 1.09861f, 4, 81, 13};
  EXPECT_THAT(world.get<FloatCase>(entity).results, testing::Pointwise(testing::FloatNear(1e-3f), expected));
}

}  // namespace
}  // namespace math_test
