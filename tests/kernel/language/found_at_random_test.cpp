#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include "found_at_random.kernels.hpp"
#include "support/gpu.hpp"

namespace found_at_random {
namespace {

template <class Kernel>
Numbers on_the_gpu(const Kernel& kernel, const Numbers& given) {
  throng::World world{throng::test::shared_context()};
  const Entity entity = world.spawn(given);
  world.run(kernel, throng::on_gpu);
  return world.get<Numbers>(entity);
}

TEST(FoundAtRandom, AZeroThatTheDriverFindsIsStillMultipliedAndAdded) {
  const float infinity = std::numeric_limits<float>::infinity();
  const Numbers result = on_the_gpu(kernels::late_zeros, {{infinity, -0.0f, infinity, -0.0f}, {5, 2}});
  EXPECT_TRUE(std::isnan(result.floats[0]));
  EXPECT_FALSE(std::signbit(result.floats[1]));
  EXPECT_TRUE(std::isnan(result.floats[2]));
  EXPECT_FALSE(std::signbit(result.floats[3]));
}

TEST(FoundAtRandom, AChoiceBetweenOneAndZeroKeepsTheZerosSign) {
  const Numbers result = on_the_gpu(kernels::chosen_zeros, {{}, {1, 0}});
  EXPECT_FALSE(std::signbit(result.floats[0]));
  EXPECT_TRUE(std::signbit(result.floats[1]));
  EXPECT_EQ(result.words[0], 0u);
  EXPECT_EQ(result.words[1], 0x80000000u);
}

}  // namespace
}  // namespace found_at_random
