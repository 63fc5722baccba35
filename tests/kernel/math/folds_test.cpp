#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>

#include <gtest/gtest.h>

#include "folds.kernels.hpp"
#include "support/gpu.hpp"

namespace fold_test {
namespace {

using throng::World;

std::array<std::uint32_t, 6> words_of(const std::array<float, 6>& values) {
  return std::bit_cast<std::array<std::uint32_t, 6>>(values);
}

class FloatReductions : public testing::TestWithParam<throng::Side> {};
INSTANTIATE_TEST_SUITE_P(On, FloatReductions, testing::Values(throng::on_cpu, throng::on_gpu),
                         [](const auto& side) { return side.param == throng::on_cpu ? "Cpu" : "Gpu"; });

TEST_P(FloatReductions, AnExactSumIsTheTrueOneRoundedOnceForAnyWorkersAndOrderOfRows) {
  constexpr int rows = 9000;
  constexpr std::array<int, 6> units{-126, -100, -40, -7, 25, 64};
  for (const unsigned workers : {0u, 3u}) {
    World world(throng::test::shared_context(), {.executor = throng::make_executor(workers), .exact_floats = true});
    std::mt19937 random(workers);
    // In those units every term is a whole number, and so is the sum.
    std::array<std::int64_t, 6> sums{};
    for (int row = 0; row < rows; ++row) {
      Addends addends;
      for (std::size_t i = 0; i < units.size(); ++i) {
        const std::int64_t significand = static_cast<std::int64_t>(random() % (1 << 25)) - (1 << 24);
        const std::int64_t term = significand * (1 << random() % 24);
        sums[i] += term;
        addends.values[i] = std::ldexp(static_cast<float>(term), units[i]);
      }
      const int cell = row * 7919 % rows;
      world.spawn(Spot{vec2(cell % 100, cell / 100)}, addends);
    }
    std::array<float, 6> expected{};
    for (std::size_t i = 0; i < units.size(); ++i) expected[i] = std::ldexp(static_cast<float>(sums[i]), units[i]);

    const throng::Grid<Spot> grid(world, {.cell_size = 1});
    world.run(kernels::add_in_grid_order, GetParam(), grid);
    EXPECT_EQ(words_of(world.resource<Addends>().values), words_of(expected)) << workers << " workers";
  }
}

TEST_P(FloatReductions, MinAndMaxPassOverNansAndPutNegativeZeroFirst) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  for (const bool exact : {false, true}) {
    World world(throng::test::shared_context(), {.exact_floats = exact});
    world.spawn_many(300, Addends{{0.0f, -0.0f, nan, -nan, nan, -infinity}});
    world.spawn(Addends{{-0.0f, 0.0f, 2, -2, -nan, nan}});
    world.spawn_many(300, Addends{{0.0f, -0.0f, 3, -3, nan, -infinity}});
    world.run(kernels::find_extremes, GetParam());
    EXPECT_EQ(words_of(world.resource<Least>().values), words_of({-0.0f, -0.0f, 2, -3, infinity, -infinity})) << exact;
    EXPECT_EQ(words_of(world.resource<Greatest>().values), words_of({0, 0, 3, -2, -infinity, -infinity})) << exact;
  }
}

}  // namespace
}  // namespace fold_test
