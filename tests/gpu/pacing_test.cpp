#include <gmock/gmock.h>

#include "throng/gpu/buffer.hpp"
#include "throng/gpu/pipeline.hpp"
#include "throng/gpu/vulkan.hpp"
#include "throng/mirror/transfer.hpp"

#include "support/fault_driver.hpp"
#include "support/gpu.hpp"

namespace throng::test {
namespace {

constexpr std::uint32_t paced_spirv[] =
#include "add.comp.inc"
    ;

/// The device does nothing until it is waited for.
class Pacing : public ::testing::Test {
 protected:
  Pacing() {
    driver.hold = true;
    driver.on_submit = [this] {
      longest = std::max(longest, std::exchange(driver.commands, {}).size());
      most_unfinished = std::max(most_unfinished, gpu.statistics().submissions - driver.released());
    };
  }

  FaultDriver driver;
  Context gpu{driver.options({.frames_in_flight = 2})};
  Buffer word{gpu, {.size = 4}};
  std::size_t longest = 0;  // Commands and barriers of one submission.
  std::uint64_t most_unfinished = 0;
};

}  // namespace

TEST_F(Pacing, BoundsEachSubmissionAndTheirNumberInALoopWithoutFrames) {
  for (std::uint32_t i = 1; i <= 1500; ++i) word.fill(i);
  for (std::uint32_t i = 1; i <= 1500; ++i) upload(word, bytes_of(i));
  EXPECT_EQ(gpu.statistics().submissions, 3000 / 256);
  EXPECT_LE(longest, 2 * 256);
  EXPECT_EQ(most_unfinished, 2);
  std::uint32_t last = 0;
  read_now(word, writable_bytes_of(last));
  EXPECT_EQ(last, 1500);
}

TEST_F(Pacing, CountsTheSizeOfCommandsToo) {
  const Pipeline idle(gpu, {.spirv = paced_spirv});
  const std::uint64_t nothing_to_add[3] = {word.address(), word.address(), 0};
  for (int i = 0; i < 3; ++i) {
    driver.skip_next_submission = true;
    idle.dispatch({.groups = 1 << 20, .push = bytes_of(nothing_to_add)});
  }
  EXPECT_EQ(gpu.statistics().submissions, 2);
}

TEST_F(Pacing, LeavesAnOrdinaryFrameWholeAndSplitsAnEndlessOne) {
  for (const auto& [commands, submissions] : {std::pair{1000, 1}, {5000, 2}}) {
    gpu.begin_frame();
    for (int i = 0; i < commands; ++i) word.fill(i);
    gpu.end_frame();
    EXPECT_EQ(gpu.frame_statistics().submissions, submissions);
  }
}

TEST_F(Pacing, ReusesFreedMemoryWithoutFrames) {
  for (int i = 0; i < 100; ++i) {
    Buffer scratch(gpu, {.size = 32 << 20});
    scratch.copy_from(word);
    ASSERT_LE(gpu.memory().used_bytes, 300 << 20);
  }
}

TEST_F(Pacing, DestroysRetiredPipelinesAtAWait) {
  const std::uint64_t push[3] = {word.address(), word.address(), 0};
  Pipeline(gpu, {.spirv = paced_spirv}).dispatch({.groups = 1, .push = bytes_of(push)});
  EXPECT_EQ(driver.destroyed_pipelines, 0);
  gpu.wait();
  EXPECT_EQ(driver.destroyed_pipelines, 1);
}

TEST_F(Pacing, WaitsForTheEndOfAHandOver) {
  (void)vulkan_hand_over(gpu, {});
  for (std::uint32_t i = 0; i < 300; ++i) word.fill(i);
  EXPECT_EQ(gpu.statistics().submissions, 0);
  vulkan_take_back(gpu, {});
  word.fill(0);
  EXPECT_EQ(gpu.statistics().submissions, 1);
}

}  // namespace throng::test
