#include "corners.kernels.hpp"
#include "kernel/language/fixture.hpp"
#include "support/errors.hpp"

namespace sample::corners {
namespace {

TEST_P(Agreement, AHundredBranchesInsideEachOtherAreAllTaken) {
  expect(kernels::deep, {{}, {99, 50, 19, 6, 0, 100, 0, 6}}, {}, {70, 137, 350, 1000, 7000, -1});
}

TEST_P(Agreement, AConstantIsOneObjectAndMayHoldPointers) {
  expect(kernels::constants, {{}, {1}}, {}, {7, 'w', 20, 1, 1, 120, 1, 2, 258, 6});
}

TEST_P(Agreement, AUnionKeepsItsBytesWherePathsJoin) { expect(kernels::unions, {{}, {1}}, {}, {500, 500}); }

TEST_P(Agreement, AProductWithAMaskKeepsSignsAndNans) {
  const Given given{{-3, std::numeric_limits<float>::infinity(), -0.0f, 0x1.000002p33f}, {1}};
  expect(kernels::masks, given, {}, {1, 1, 1, 1, 0, 1024, 0, 0});
}

TEST_P(Agreement, WideIntegersKeepTheirSigns) { expect(kernels::wide_integers, {{}, {-5, 7, 3}}, {}, {-1, -3}); }

TEST_P(Agreement, AComplementBySubtractionComparesAsUnsigned) {
  expect(kernels::compared_complement, {{}, {5, 0, 7}}, {}, {-1, 7});
  expect(kernels::compared_complement, {{}, {0, 6, 7}}, {}, {-4, 7});
  expect(kernels::compared_complement, {{}, {0, -1, 7}}, {}, {0, -1});
}

TEST_P(Agreement, LoopsCarryTruthsAndConstants) {
  expect(kernels::carried_truths, {{}, {1, 1}}, {}, {0, 1, std::numeric_limits<int>::min()});
}

TEST_P(Agreement, ARowsComponentIsTheOneThatALookupFinds) {
  const Entity entity = world.spawn(Spring{}, Slots{});
  world.run(kernels::is_own, GetParam(), world.spawn(Spring{}));
  EXPECT_EQ(world.get<Slots>(entity).i, (std::array<int, 16>{1, 0}));
}

TEST(Unions, KeepTheirBytesUnderExactFloats) {
  throng::World world(throng::WorldOptions{.exact_floats = true});
  const Entity entity = world.spawn(Slots{});
  world.run(kernels::unions, throng::on_cpu, Given{{}, {1}});
  EXPECT_EQ(world.get<Slots>(entity).i, (std::array<int, 16>{500, 500}));
}

TEST(Pointers, ToTwoElementsOfAParameterCannotBeSubtracted) {
  throng::World world(throng::WorldOptions{.exact_floats = true});
  world.spawn(Slots{});
  const throng::SharedArray<int> list(world, "list", 8);
  EXPECT_TRUE(throng::test::fails([&] { world.run(kernels::spans_elements, throng::on_cpu, list); },
                                  throng::ErrorCode::out_of_range, {"use indices"}));
}

}  // namespace
}  // namespace sample::corners
