#include "throng/mirror/transfer.hpp"

#include <numeric>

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
    EXPECT_EQ(gpu.statistics().copies == 0, copy_from == UINT32_MAX);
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
  EXPECT_THAT(driver.commands, ::testing::EndsWith("HCBC"));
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

TEST(Transfer, RefusesRangesThatAreNotWholeWordsInsideTheBuffer) {
  Context gpu(for_tests());
  Buffer buffer(gpu, {.name = "small", .size = 8});
  EXPECT_TRUE(fails([&] { upload(buffer, bytes_of(0), 2); }, ErrorCode::invalid_argument, {"'small'", "whole words"}));
  EXPECT_TRUE(fails([&] { upload(buffer, bytes_of(0.0), 4); }, ErrorCode::out_of_range));
  EXPECT_TRUE(fails([&] { words_of(buffer, UINT64_MAX / 4, 1); }, ErrorCode::out_of_range));
}

}  // namespace throng::test
