// What all jobs share: counts, order, memory and errors.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "throng/compute/algorithms.hpp"

#include "compute/words.hpp"
#include "support/errors.hpp"
#include "support/gpu.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

class Jobs : public GpuTest {
 protected:
  DeviceAlgorithms algorithms{gpu};
  Buffer four = buffer_of(gpu, Words{4, 0, 2, 1}, "four");
  Buffer other = buffer_of(gpu, Words{9, 9, 9, 9}, "other");
  Buffer pair = buffer_of(gpu, Words{~0U, 9}, "pair");
};

TEST_F(Jobs, TakeTheWholeFirstBufferByDefault) {
  algorithms.inclusive_scan({four, other});
  EXPECT_EQ(contents(other), (Words{4, 4, 6, 7}));
}

TEST_F(Jobs, PassCountsToEachOtherOnTheDevice) {
  const BufferWord kept(pair, 0);
  algorithms.compact({.flags = four, .values = &four, .output = other, .kept = kept});
  algorithms.sort<std::uint32_t>({.keys = other, .count = kept});
  algorithms.reduce<std::uint32_t>({.input = other, .result = {pair, 1}, .op = ReduceOp::max, .count = kept});
  EXPECT_EQ(contents(other), (Words{1, 2, 4, 9}));
  EXPECT_EQ(contents(pair), (Words{3, 4}));
}

TEST_F(Jobs, CutDownADeviceCountThatIsTooLarge) {
  const BufferWord huge(pair, 0);
  const BufferWord result(pair, 1);
  algorithms.reduce<std::uint32_t>({.input = four, .result = result, .count = huge});
  EXPECT_EQ(contents(pair)[1], 7U);
  algorithms.exclusive_scan({four, other, {huge, 2}});
  EXPECT_EQ(contents(other), (Words{0, 4, 9, 9}));
  algorithms.compact({.flags = four, .output = other, .kept = result, .count = {huge, 3}});
  EXPECT_EQ(contents(other), (Words{0, 2, 9, 9}));
  algorithms.sort<std::uint32_t>({.keys = four, .count = {huge, 3}});
  EXPECT_EQ(contents(four), (Words{0, 2, 4, 1}));
}

TEST_F(Jobs, PutABarrierBeforeEachStep) {
  Buffer keys = buffer_of(gpu, random_words(70'000));
  const Statistics before = gpu.statistics();
  algorithms.sort<std::uint32_t>({.keys = keys, .key_bits = 16});
  algorithms.exclusive_scan({keys, keys});
  const Statistics cost = gpu.statistics() - before;
  EXPECT_EQ(cost.dispatches, 9U);
  EXPECT_EQ(cost.barriers, 9U);
}

TEST_F(Jobs, AllocateNothingInASteadyFrame) {
  Buffer keys = buffer_of(gpu, random_words(20'000));
  Buffer values = buffer_of(gpu, random_words(20'000));
  std::uint32_t count = 9000;
  const auto frame = [&] {
    gpu.begin_frame();
    count += 100;
    algorithms.sort<std::uint32_t>({keys, &values, count});
    algorithms.exclusive_scan({keys, values, count});
    algorithms.compact({.flags = keys, .output = values, .kept = pair, .count = count});
    algorithms.reduce<float>({.input = keys, .result = pair, .count = count});
    gpu.end_frame();
    gpu.wait();
  };
  for (int warming = 0; warming < 3; ++warming) frame();
  const std::uint64_t used = gpu.memory().used_bytes;
  EXPECT_EQ(count_allocations(frame), 0U);
  EXPECT_EQ(gpu.memory().used_bytes, used);
}

TEST_F(Jobs, StillRunOnceTheirRecorderIsGone) {
  DeviceAlgorithms(gpu).sort<std::uint32_t>({four});
  EXPECT_EQ(contents(four), (Words{0, 1, 2, 4}));
}

TEST_F(Jobs, FindAWordWhoseBufferHasMoved) {
  const BufferWord second(pair, 1);
  const Buffer moved = std::move(pair);
  algorithms.reduce<std::uint32_t>({four, second});
  EXPECT_EQ(contents(moved), (Words{~0U, 7}));
  static_assert(!std::is_constructible_v<ElementCount, Buffer&, int>, "it could mean a word or a limit");
}

TEST_F(Jobs, RefuseBuffersThatAreTooSmall) {
  const std::uint64_t dispatches = gpu.statistics().dispatches;
  const ErrorCode code = ErrorCode::out_of_range;
  EXPECT_TRUE(
      fails([&] { algorithms.exclusive_scan({four, pair}); }, code, {"scan", "`output`", "'pair'", "2", "takes 4"}));
  EXPECT_TRUE(fails([&] { algorithms.inclusive_scan({four, four, 5}); }, code, {"'four'", "takes 5"}));
  EXPECT_TRUE(
      fails([&] { algorithms.sort<float>({four, &pair, BufferWord(other)}); }, code, {"`values`", "may take 4"}));
  EXPECT_TRUE(fails([&] { algorithms.compact({four, nullptr, pair, other}); }, code, {"compact", "`output`"}));
  EXPECT_TRUE(fails([&] { algorithms.reduce<float>({four, {pair, 2}}); }, code, {"`result`", "word 2", "'pair'"}));
  EXPECT_TRUE(
      fails([&] { algorithms.sort<float>({four, nullptr, BufferWord(pair, 2)}); }, code, {"`count`", "word 2"}));
  EXPECT_TRUE(fails([&] { algorithms.sort<float>({four, nullptr, std::uint64_t{1} << 32}); }, ErrorCode::limit_exceeded,
                    {"4294967296", "536870912"}));
  EXPECT_EQ(gpu.statistics().dispatches, dispatches);
}

TEST_F(Jobs, RefuseToWriteOverTheirOtherArguments) {
  const ErrorCode code = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails([&] { algorithms.sort<float>({four, &four}); }, code, {"`keys` and `values` overlap", "'four'"}));
  EXPECT_TRUE(fails([&] { algorithms.compact({four, nullptr, four, pair}); }, code, {"`flags` and `output`"}));
  EXPECT_TRUE(fails([&] { algorithms.compact({four, &other, other, pair}); }, code, {"`output` and `values`"}));
  EXPECT_TRUE(
      fails([&] { algorithms.compact({four, nullptr, other, pair, BufferWord(pair)}); }, code, {"`count` and `kept`"}));
  EXPECT_TRUE(fails([&] { algorithms.exclusive_scan({four, other, 4, BufferWord(other, 3)}); }, code, {"`total`"}));
  algorithms.exclusive_scan({four, other, 3, BufferWord(other, 3)});
  EXPECT_EQ(contents(other), (Words{0, 4, 4, 6}));
}

TEST_F(Jobs, RefuseOptionsThatMeanNothing) {
  const ErrorCode code = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails([&] { algorithms.sort<std::uint32_t>({.keys = four, .key_bits = 0}); }, code, {"from 1 to 32"}));
  EXPECT_TRUE(fails([&] { algorithms.sort<std::uint32_t>({.keys = four, .key_bits = 33}); }, code, {"33"}));
  EXPECT_TRUE(fails([&] { algorithms.sort<float>({.keys = four, .key_bits = 16}); }, code, {"need all 32"}));
  EXPECT_TRUE(fails([&] { algorithms.reduce<float>({four, pair, ReduceOp{3}}); }, code, {"`op`"}));
}

TEST_F(Jobs, RefuseABufferOfAnotherContext) {
  Buffer foreign(shared_context(), {.size = 16});
  EXPECT_TRUE(fails([&] { algorithms.exclusive_scan({four, foreign}); }, ErrorCode::invalid_argument,
                    {"`output`", "another context"}));
}

TEST(JobScratch, ThatDoesNotFitLeavesTheKeysAloneAndCanBeRepeated) {
  constexpr std::uint64_t budget = 8 << 20;
  Context gpu(for_tests({.memory_budget = budget}));
  DeviceAlgorithms algorithms(gpu, {.name = "particle sort"});
  Words words = random_words(50'000);
  Buffer keys = buffer_of(gpu, words);
  gpu.wait();
  std::optional<Buffer> hog(std::in_place, gpu, BufferOptions{.size = budget - gpu.memory().used_bytes - 4096});
  EXPECT_TRUE(
      fails([&] { algorithms.sort<std::uint32_t>({keys}); }, ErrorCode::out_of_memory, {"particle sort", "budget"}));
  hog.reset();
  EXPECT_EQ(contents(keys), words);
  algorithms.sort<std::uint32_t>({keys});
  std::ranges::sort(words);
  EXPECT_EQ(contents(keys), words);
}

}  // namespace
}  // namespace throng::test
