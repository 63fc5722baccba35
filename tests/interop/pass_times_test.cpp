#include <chrono>

#include "interop/timing.hpp"

namespace throng::test {

TEST_F(Timing, PassesAreSummedByLabel) {
  gpu.set_pass_timing(true);
  frame([&] { spin("warming up"); });
  gpu.wait();
  const auto start = std::chrono::steady_clock::now();
  frame([&] {
    spin("light");
    spin("heavy", 20'000);
    spin("light");
    (void)vulkan_commands(gpu, {}, "shadows");
    spin({});
  });
  gpu.wait();
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  ASSERT_THAT(counts(), ElementsAre(Pair("light", 2), Pair("heavy", 1), Pair("shadows", 1), Pair("spin", 1)));
  EXPECT_GT(gpu.pass_times()[0].seconds, 0);
  EXPECT_GT(gpu.pass_times()[1].seconds, gpu.pass_times()[0].seconds);
  EXPECT_LT(gpu.pass_times()[1].seconds, wall.count());
  gpu.set_pass_timing(false);
  EXPECT_THAT(counts(), ElementsAre());
}

TEST_F(HeldTiming, OnlyAWholeFinishedFrameIsShownAndNothingWaits) {
  driver.hold = true;
  gpu.set_pass_timing(true);
  frame([&] { spin("first"); });
  frame([&] {
    spin("second");
    (void)vulkan_hand_over(gpu, {});
    vulkan_take_back(gpu, {});
    spin("second");
  });
  frame([&] { EXPECT_THAT(counts(), ElementsAre()); });
  driver.release(2);
  frame([&] { EXPECT_THAT(counts(), ElementsAre(Pair("first", 1))) << "the second is half done"; });
  driver.release();
  frame([&] { EXPECT_THAT(counts(), ElementsAre()) << "the newest frames were empty"; });
  EXPECT_EQ(gpu.statistics().waits, 0);
}

TEST_F(Timing, AFloodOfPassesAndLabelsCostsOnlyItsOwnFrame) {
  gpu.set_pass_timing(true);
  for (const std::uint32_t passes : {17'000, 10'000, 10'000}) {
    gpu.begin_frame();
    for (std::uint32_t i = 0; i < passes; ++i) (void)vulkan_commands(gpu, {}, std::to_string(i));
    gpu.end_frame();
    gpu.wait();
    ASSERT_EQ(gpu.pass_times().size(), 1025);
    EXPECT_EQ(gpu.pass_times().back().label, "other");
    EXPECT_EQ(gpu.pass_times().back().count, std::min(passes, 16'384u) - 1024);
  }
}

}  // namespace throng::test
