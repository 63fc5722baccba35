#include <gmock/gmock.h>

#include "debugging.kernels.hpp"
#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace sample::debugging {
namespace {

using throng::ErrorCode;
using throng::on_cpu;
using throng::on_gpu;
using throng::test::fails;

class Debugging : public testing::Test {
 protected:
  throng::Context& gpu = throng::test::shared_context();
  throng::World world{gpu};
};

TEST_F(Debugging, AFailedCheckNamesItsLineAndTheFirstRowThatFailed) {
  const auto slips = [&](int which, std::initializer_list<std::string_view> words) {
    throng::World fresh(gpu);
    for (int i = 0; i < 5000; ++i) fresh.spawn(Number{i});
    fresh.run(kernels::slip, on_gpu, which);
    return fails([&] { gpu.wait(); }, ErrorCode::out_of_range, words);
  };
  EXPECT_TRUE(slips(0, {"at entity 700:", "assert(number.value < 700) failed", "debugging.hpp:27)"}));
  EXPECT_TRUE(slips(1, {"at entity 6:", "index 6 of an array, vector or matrix that has 6", "debugging.hpp:28)"}));
  EXPECT_TRUE(slips(2, {"at entity 5:", "divided an integer by zero", "debugging.hpp:23)"}));
  EXPECT_TRUE(slips(3, {"at entity 6:", "past the end of an array", "debugging.hpp:30)"}));
  EXPECT_TRUE(slips(4, {"at entity 6:", "out_of_range", "debugging.hpp:31)"}));
}

TEST_F(Debugging, ALongLoopIsRightOrElseAnErrorAtItsLine) {
  int expected = 3;
  for (int k = 0; k < 100'000; ++k) expected = expected * 31 % 1000 + k % 7;
  const Entity entity = world.spawn(Number{3});
  world.run(kernels::slip, on_gpu, 5);
  // Only old versions of lavapipe cut loops short.
  if (const throng::Result<> waited = gpu.try_wait(); !waited) {
    EXPECT_TRUE(gpu.device().name.starts_with("llvmpipe"));
    EXPECT_TRUE(fails([&] { waited.value(); }, ErrorCode::limit_exceeded, {"cut a loop short", "debugging.hpp:32)"}));
  } else {
    EXPECT_EQ(world.get<Number>(entity).value, expected);
  }
}

TEST_F(Debugging, PrintedLinesComeInRowOrderOnBothSides) {
  for (const auto& [side, exact] : {std::pair(on_cpu, false), std::pair(on_gpu, false), std::pair(on_cpu, true)}) {
    throng::World fresh(gpu, {.exact_floats = exact});
    for (int i = 0; i < 1400; ++i) fresh.spawn(Number{i});
    testing::internal::CaptureStdout();
    fresh.run(kernels::report, side);
    EXPECT_EQ(testing::internal::GetCapturedStdout(),
              "1:1 has    1, {odd} true\n(0.2, 2.0) 4294967296 0.5\n"
              "501:1 has  501, {odd} true\n(125.2, 2.0) 2151778615296 250.5\n"
              "1001:1 has 1001, {odd} true\n(250.2, 2.0) 4299262263296 500.5\n");
  }
}

TEST_F(Debugging, WhatARowPrintedBeforeItFailedIsShown) {
  world.spawn(Number{1501});
  testing::internal::CaptureStdout();
  world.run(kernels::report, on_gpu);
  EXPECT_THAT(testing::internal::GetCapturedStdout(), testing::HasSubstr("has 1501"));
  EXPECT_TRUE(fails([&] { gpu.wait(); }, ErrorCode::out_of_range, {"assert(number.value != 1501) failed"}));
}

TEST_F(Debugging, AFailedRowReadsNothingThroughWhatItsLoopsWouldHaveFound) {
  world.spawn(Number{9}, Board{});
  world.run(kernels::search, on_gpu);
  EXPECT_TRUE(fails([&] { gpu.wait(); }, ErrorCode::out_of_range, {"assert(number.value != 9) failed"}));
}

TEST(LargeComponents, AreReachedWhereAKernelTouchesThem) {
  for (const throng::Side side : {on_cpu, on_gpu}) {
    throng::World world(throng::test::shared_context());
    const throng::SharedArray<int> weights(world, "weights", 2, 10);
    const Entity first = world.spawn(Board{}, Number{2});
    const Entity second = world.spawn(Board{}, Number{4000});
    world.run(kernels::mark, side);
    world.run(kernels::mark, side);
    world.run(kernels::peek, side, weights);
    const auto& cells = world.get<Board>(first).cells;
    EXPECT_EQ(cells[2], 3);
    EXPECT_EQ(std::ranges::count(cells, 0), 4094);
    EXPECT_EQ(world.get<Number>(first).value, 1053);
    EXPECT_EQ(world.get<Number>(second).value, 1003);
  }
}

}  // namespace
}  // namespace sample::debugging
