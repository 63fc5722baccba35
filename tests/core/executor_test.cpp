#include "throng/core/executor.hpp"

#include <atomic>
#include <thread>

#include <gmock/gmock.h>

namespace throng::test {

TEST(Executor, RunsEachTaskOnce) {
  std::vector<std::atomic<int>> calls(1000);
  make_executor(3)->run(1000, [&](std::uint32_t i) { ++calls[i]; });
  for (const auto& count : calls) ASSERT_EQ(count, 1);
}

TEST(Executor, WithNoWorkersRunsInOrderOnTheCaller) {
  std::vector<std::uint32_t> order;
  const auto caller = std::this_thread::get_id();
  make_executor(0)->run(4, [&](std::uint32_t i) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    order.push_back(i);
  });
  EXPECT_THAT(order, ::testing::ElementsAre(0, 1, 2, 3));
}

}  // namespace throng::test
