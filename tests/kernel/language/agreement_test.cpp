#include <cstdint>
#include <numbers>
#include <vector>

#include <gmock/gmock.h>

#include "throng/kernel/grid.hpp"

#include "agreement.kernels.hpp"
#include "entities.kernels.hpp"
#include "kernel/language/fixture.hpp"

namespace sample {
namespace {

INSTANTIATE_TEST_SUITE_P(Sides, Agreement, testing::Values(throng::on_cpu, throng::on_gpu),
                         [](const auto& side) { return side.param == throng::on_cpu ? "cpu" : "gpu"; });

TEST_P(Agreement, AbsKeepsAFloatsFraction) { expect(kernels::absolute, {{-0.75f}, {-3}}, {0.75f, 0.75f, 0.75f}, {3}); }

TEST_P(Agreement, SignedDivisionRoundsTowardsZero) {
  expect(kernels::divide, {{-3.5f}, {7, 3}}, {-1.5f, 0.5f}, {-1, 1, -1, -2, -2, -1, -1, 1, 9, -7, -1, -3});
}

TEST_P(Agreement, QuaternionsTakeWFirstAndMultiplyAsHamiltons) {
  expect(kernels::turn, {{1, 2, 3, 4, 1.5707964f}}, {-60, 12, 30, 24, 0, 1, 0.7071068f, 0.7071068f, -1, 1, 1}, {},
         1e-5f);
}

TEST_P(Agreement, RoundTakesHalvesAwayFromZero) {
  expect(kernels::rounding, {{0.5f, 2.5f, -0.5f, -2.5f, 0.49999997f, 8388609.0f, -1.4f}},
         {1, 3, -1, -3, 0, 8388609.0f, -1, 3, 2}, {});
}

TEST_P(Agreement, PowTakesNegativeAndZeroBases) {
  expect(kernels::powers, {{-2, 0, 3}}, {-8, 4, 16, -0.5f, 1, 0, -8}, {}, 1e-5f);
}

TEST_P(Agreement, InverseAnglesAreAsCloseAsFloatsAllow) {
  expect(kernels::angles, {{0.5f, 1, 0}}, {1.0471976f, 2.0943951f, 0.5235988f, 0, -1.5707964f, 0, 1.5707964f}, {},
         5e-7f);
}

TEST_P(Agreement, NumbersConvertAsInCpp) {
  expect(kernels::conversions, {{-4.75f}, {5}, true, {0, 1}}, {2}, {-4, 9, -2, 2, -3, 32, -4, 4, 49, 0, 1, 1, 1, 15});
}

TEST_P(Agreement, BracesFillInDefaults) {
  expect(kernels::braces, {{6}, {30}, true}, {9, 1, 6, 0.5f, 4, 6, 4, 3, 0, 6, 0}, {12, -5, 30, 7, 3, 12});
}

TEST_P(Agreement, NamesThatGlslHasTakenStillWork) {
  expect(kernels::names, {{7}}, {1, 7, 3, 5, 2, 3, 4, 5, 6, 8, 1}, {});
}

TEST_P(Agreement, ConstantsComeFromAnyHeader) {
  expect(kernels::constants, {{3e38f}, {2}}, {-9.5f, 3, 1, std::numbers::pi_v<float>, 2}, {5, 200, 3, INT32_MIN, 1});
}

TEST_P(Agreement, AnIncludedKernelHeaderComesAlong) { expect(kernels::included, {{3}}, {9, 9, 81}, {1}); }

TEST_P(Agreement, OverloadsAreChosenAsInCpp) { expect(kernels::overloads, {}, {}, {1, 2, 3, 4, 1}); }

TEST_P(Agreement, MatricesAreColumnByColumn) {
  expect(kernels::matrices, {{1}}, {31, 42, 21, 43, 15, -2, 1, 3, 8, 2, 0}, {}, 1e-6f);
}

TEST_P(Agreement, StatementsAndReferencesMeanTheSame) {
  expect(kernels::flow, {{2}, {2}}, {3, 3, 2, 2}, {17, 1, 3, 10, 5});
}

TEST_P(Agreement, CommandsFlattenListsFromAnyHeader) {
  const Entity maker = world.spawn(Order{.gear = Gear::high}, Wheel{}, Spring{}, Parked{});
  world.run(::kernels::assemble, GetParam());
  world.step();

  EXPECT_FALSE(world.has<Wheel>(maker) || world.has<Spring>(maker) || world.has<Parked>(maker));
  const Entity cart = world.get<Order>(maker).made;
  ASSERT_TRUE(world.has<Cart>(cart));
  EXPECT_EQ(world.get<Wheel>(cart).spokes, 20);
  EXPECT_EQ(world.get<Wheel>(cart).serial, -5);
  EXPECT_EQ(world.get<Spring>(cart).stiffness, 4);
  EXPECT_EQ(world.get<Spring>(cart).damping, 2);
  EXPECT_EQ(world.get<Awkward>(cart).sample, 2);
  EXPECT_EQ(world.get<Order>(cart).made, maker);
}

TEST_P(Agreement, AConditionalChoosesBetweenAComponentAndANewStruct) {
  const Entity bare = world.spawn(Spring{1, 1});
  const Entity wheeled = world.spawn(Spring{1, 1}, Wheel{});
  world.run(::kernels::choose, GetParam());
  EXPECT_EQ(world.get<Spring>(bare).stiffness, 7);
  EXPECT_EQ(world.get<Spring>(wheeled).stiffness, 9);
  EXPECT_EQ(world.get<Wheel>(wheeled).spokes, 13);
}

TEST_P(Agreement, DrawsBetweenBracesAndAfterAConditionAreMadeInOrder) {
  const Entity entity = world.spawn(Slots{});
  const std::vector<std::byte> start = world.save();
  world.run(::kernels::draw, GetParam(), 0);
  const std::array<int, 16> one_by_one = world.get<Slots>(entity).i;
  ASSERT_NE(one_by_one[0], one_by_one[1]);
  world.load(start);
  world.run(::kernels::draw, GetParam(), 1);
  EXPECT_EQ(world.get<Slots>(entity).i, one_by_one);
}

TEST_P(Agreement, ANeighbourConvertsToItsEntity) {
  const Entity first = world.spawn(Spot{{0, 0, 0}}, Wheel{1}, Slots{});
  world.spawn(Spot{{1, 0, 0}}, Wheel{20});
  world.spawn(Spot{{0.5f, 0, 0}}, Wheel{300});
  world.spawn(Spot{{9, 0, 0}}, Wheel{4000});
  const throng::Grid<Spot> grid(world, {.cell_size = 2});
  world.run(::kernels::gather, GetParam(), grid);
  EXPECT_EQ(world.get<Slots>(first).i[0], 320);
  EXPECT_EQ(world.get<Slots>(first).f[0], 1.5f);
  EXPECT_EQ(world.resource<Spring>().stiffness, 2);
  EXPECT_EQ(world.resource<Spring>().damping, 1);
}

}  // namespace
}  // namespace sample
