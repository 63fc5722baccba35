#include "throng/mirror/transfer.hpp"

#include <numeric>
#include <utility>

#include "support/errors.hpp"
#include "support/fault_driver.hpp"
#include "support/gpu.hpp"

namespace throng::test {
namespace {

std::vector<std::uint32_t> counting(std::size_t count, std::uint32_t from) {
  std::vector<std::uint32_t> values(count);
  std::iota(values.begin(), values.end(), from);
  return values;
}

std::vector<std::uint32_t> words_of(const Buffer& buffer, std::size_t first, std::size_t count) {
  std::vector<std::uint32_t> values(count);
  read_now(buffer, std::as_writable_bytes(std::span(values)), first * 4);
  return values;
}

}  // namespace

TEST(Transfer, CarriesMoreThanTheRingAndOnePieceHoldByEitherPath) {
  for (const std::uint32_t copy_from : {4u, UINT32_MAX}) {
    Context gpu(for_tests({.staging_bytes = 8 << 20, .min_copy_bytes = copy_from}));
    const auto values = counting(2'500'001, 17);
    Buffer buffer(gpu, {.size = values.size() * 4 + 4});
    upload(buffer, std::as_bytes(std::span(values)), 4);
    EXPECT_LE(gpu.memory().staging_bytes, 8 << 20);
    EXPECT_EQ(gpu.statistics().copies == 1, copy_from == UINT32_MAX) << "one is from the scratch memory";
    EXPECT_EQ(gpu.statistics().dispatches == 0, copy_from == 4);
    EXPECT_TRUE(words_of(buffer, 1, values.size()) == values);
  }
}

TEST(Transfer, WritesAHostBufferInProgramOrderOnNonCoherentMemory) {
  FaultDriver driver;
  driver.hold = driver.non_coherent = true;
  Context gpu(driver.options());
  Buffer host(gpu, {.size = 16, .memory = MemoryKind::host});
  Buffer device(gpu, {.size = 16});
  host.fill(3);
  device.copy_from(host);
  upload(host, bytes_of(8u), 4);
  EXPECT_EQ(words_of(device, 0, 4), (std::vector<std::uint32_t>{3, 3, 3, 3}));
  device.copy_from(host);
  EXPECT_EQ(words_of(device, 0, 4), (std::vector<std::uint32_t>{3, 8, 3, 3}));
}

TEST(Transfer, AnUploadThatStagingSplitsIsStillFencedAgainstWhatFollows) {
  FaultDriver driver;
  Context gpu(driver.options({.staging_bytes = 2048, .min_copy_bytes = 4}));
  Buffer host(gpu, {.size = 8, .memory = MemoryKind::host});
  Buffer source(gpu, {.size = 1500});
  Buffer target(gpu, {.size = 1500});
  // The host's buffer makes the early submission end with a barrier, after which the upload goes on.
  host.fill(1);
  upload(source, std::as_bytes(std::span<const std::uint32_t>(counting(375, 0))));
  ASSERT_EQ(gpu.statistics().submissions, 1u);
  target.copy_from(source);
  EXPECT_THAT(driver.commands, ::testing::EndsWith("HCBCBC"));
}

TEST(Transfer, AnUploadIsFencedAgainstTheCommandsOnBothSides) {
  FaultDriver driver;
  Context gpu(driver.options());
  Buffer buffer(gpu, {.size = 8});
  buffer.fill(3);
  upload(buffer, bytes_of(8u), 4);
  EXPECT_EQ(words_of(buffer, 0, 2), (std::vector<std::uint32_t>{3, 8}));
  EXPECT_EQ(driver.commands, "FBDBCBFH");
}

TEST(Transfer, AnUploadThatFailsAtAnyPointChangesNothing) {
  FaultDriver driver;
  driver.non_coherent = true;
  Context gpu(driver.options({.staging_bytes = 2048}));
  for (const MemoryKind memory : {MemoryKind::device, MemoryKind::host}) {
    for (const std::size_t words : {100, 3000}) {
      Buffer buffer(gpu, {.size = words * 4, .memory = memory});
      Buffer other(gpu, {.size = 200});
      const auto values = counting(words, 1);
      buffer.fill(0);
      int failures = 0;
      for (;; ++failures) {
        upload(other, std::as_bytes(std::span(values).first(50)));  // Leaves too little of its chunk.
        driver.calls_until_failure = failures;
        const bool done = static_cast<bool>(detail::attempt([&] { upload(buffer, std::as_bytes(std::span(values))); }));
        const bool was_untroubled = std::exchange(driver.calls_until_failure, std::nullopt).has_value();
        ASSERT_TRUE(words_of(buffer, 0, words) == (done ? values : std::vector<std::uint32_t>(words))) << failures;
        if (was_untroubled) break;
        buffer.fill(0);
      }
      EXPECT_GT(failures, 0);
    }
  }
}

TEST(Transfer, ALargeUploadNeedsNoRoomInTheBudget) {
  Context gpu(for_tests({.memory_budget = 8192, .staging_bytes = 2048}));
  Buffer buffer(gpu, {.size = 8192});
  const auto values = counting(2048, 5);
  upload(buffer, std::as_bytes(std::span(values)));
  EXPECT_EQ(words_of(buffer, 0, 2048), values);
}

TEST(Transfer, RefusesRangesThatAreNotWholeWordsInsideTheBuffer) {
  Context gpu(for_tests());
  Buffer buffer(gpu, {.name = "small", .size = 8});
  EXPECT_TRUE(fails([&] { upload(buffer, bytes_of(0), 2); }, ErrorCode::invalid_argument, {"'small'", "whole words"}));
  EXPECT_TRUE(fails([&] { upload(buffer, bytes_of(0.0), 4); }, ErrorCode::out_of_range));
  EXPECT_TRUE(fails([&] { words_of(buffer, UINT64_MAX / 4, 1); }, ErrorCode::out_of_range));
}

}  // namespace throng::test
