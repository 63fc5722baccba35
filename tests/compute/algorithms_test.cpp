// Each algorithm against the standard library's, with both sizes of workgroup and with counts on either side.
#include "throng/compute/algorithms.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <numeric>
#include <optional>
#include <ostream>
#include <tuple>
#include <vector>

#include "compute/words.hpp"
#include "gpu/gpu.hpp"
#include "support/gpu.hpp"

namespace throng::test {
namespace {

/// Round the edges of a quad, a team's strip, and a tile of either size.
constexpr std::uint32_t edge_sizes[] = {0, 1, 2, 3, 4, 5, 255, 257, 2047, 2048, 2049, 4095, 4096, 4097, 8192, 20'011};
/// Buffers are this much longer than the count, to show words that should have been left alone.
constexpr std::uint32_t margin = 4200;
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// What the device is taken for, which chooses the shaders' shape, and where the count is.
struct Setting {
  const char* name;
  DeviceKind kind;
  std::uint32_t max_group_size;
  bool count_on_device;

  friend std::ostream& operator<<(std::ostream& out, const Setting& setting) { return out << setting.name; }
};

constexpr Setting as_gpu{"Gpu", DeviceKind::discrete, 1024, false};
constexpr Setting as_gpu_counting{"GpuDeviceCount", DeviceKind::discrete, 1024, true};
constexpr Setting as_least_counting{"LeastSoftwareDeviceCount", DeviceKind::software, 128, true};

DeviceAlgorithms algorithms_for(Context& gpu, const Setting& setting) {
  DeviceInfo& device = detail::gpu_of(gpu).device.adapter.info;
  const DeviceInfo real = device;
  device.kind = setting.kind;
  device.max_group_size = std::min(real.max_group_size, setting.max_group_size);
  DeviceAlgorithms algorithms(gpu);
  device = real;
  return algorithms;
}

class AgainstStd : public ::testing::TestWithParam<Setting> {
 protected:
  ElementCount count_of(std::uint32_t count) {
    if (!GetParam().count_on_device) return count;
    counter = buffer_of(gpu, Words{7, count});
    return BufferWord(*counter, 1);
  }

  void check_scans(std::uint32_t count) {
    const Words words = random_words(count + margin);
    const Buffer input = buffer_of(gpu, words);
    Words expected(words.size(), 5);
    Buffer output = buffer_of(gpu, expected);
    const Buffer total = buffer_of(gpu, Words{5, 5, 5});
    algorithms.exclusive_scan({input, output, count_of(count), BufferWord(total, 1)});
    std::exclusive_scan(words.begin(), words.begin() + count, expected.begin(), 0U);
    EXPECT_EQ(contents(output), expected) << count;
    EXPECT_EQ(contents(total), (Words{5, std::accumulate(words.begin(), words.begin() + count, 0U), 5})) << count;

    output.copy_from(input);
    algorithms.inclusive_scan({output, output, count_of(count)});
    expected = words;
    std::inclusive_scan(words.begin(), words.begin() + count, expected.begin());
    EXPECT_EQ(contents(output), expected) << count;
  }

  /// Sorts all but the margin of `unsorted`, with each key's index for its value.
  template <class Key, class Less>
  void check_sort(const Words& unsorted, std::uint32_t key_bits, Less less) {
    const std::uint32_t count = unsorted.size() - margin;
    Words order(unsorted.size());
    std::iota(order.begin(), order.end(), 0U);
    Buffer keys = buffer_of(gpu, unsorted);
    Buffer values = buffer_of(gpu, order);
    algorithms.sort<Key>({keys, &values, count_of(count), key_bits});
    std::sort(order.begin(), order.begin() + count, [&](std::uint32_t a, std::uint32_t b) {
      const auto key_a = std::bit_cast<Key>(unsorted[a]);
      const auto key_b = std::bit_cast<Key>(unsorted[b]);
      return less(key_a, key_b) || (!less(key_b, key_a) && a < b);
    });
    EXPECT_EQ(contents(values), order) << count << " keys of " << key_bits << " bits";
    for (std::uint32_t& index : order) index = unsorted[index];
    EXPECT_EQ(contents(keys), order) << count << " keys of " << key_bits << " bits";
  }

  template <class T>
  T reduced(const std::vector<T>& elements, std::uint32_t count, ReduceOp op) {
    const Buffer input = buffer_of(gpu, elements);
    const Buffer result = buffer_of(gpu, Words{5});
    algorithms.reduce<T>({input, result, op, count_of(count)});
    return contents<T>(result)[0];
  }

  template <class T>
  void check_reductions(T least, T greatest) {
    for (const std::uint32_t count : {0, 1, 3, 2049, 4096, 20'011}) {
      // Small whole numbers, whose float sum is exact in any order, and then a margin that would win.
      std::vector<T> elements;
      for (const std::uint32_t word : random_words(count, 1023)) elements.push_back(T(int(word) - 512));
      const T sum = std::accumulate(elements.begin(), elements.end(), T{0});
      const T min = count == 0 ? greatest : std::ranges::min(elements);
      const T max = count == 0 ? least : std::ranges::max(elements);
      elements.insert(elements.end(), {least, greatest, T{1}});
      elements.resize(count + margin, T{1});
      EXPECT_EQ(reduced(elements, count, ReduceOp::sum), sum) << count;
      EXPECT_EQ(reduced(elements, count, ReduceOp::min), min) << count;
      EXPECT_EQ(reduced(elements, count, ReduceOp::max), max) << count;
    }
  }

  Context& gpu = shared_context();
  DeviceAlgorithms algorithms = algorithms_for(gpu, GetParam());
  std::optional<Buffer> counter;
};

INSTANTIATE_TEST_SUITE_P(, AgainstStd, ::testing::Values(as_gpu, as_gpu_counting, as_least_counting),
                         ::testing::PrintToStringParamName());

TEST_P(AgainstStd, ScansGiveRunningSumsAndTheirTotal) {
  for (const std::uint32_t count : edge_sizes) check_scans(count);
}

TEST_P(AgainstStd, SortOrdersKeysAndMovesTheirValues) {
  for (const std::uint32_t count : edge_sizes) check_sort<std::uint32_t>(random_words(count + margin), 32, std::less());
}

TEST_P(AgainstStd, SortOrdersKeysWhoseTilesNeedAScan) {
  check_sort<std::uint32_t>(random_words(70'001 + margin), 32, std::less());
  check_sort<std::uint32_t>(random_words(70'001 + margin, 7), 3, std::less());
}

TEST_P(AgainstStd, SortKeepsEqualKeysInOrder) {
  for (const std::uint32_t mask : {0U, 1U, 0x81000180U}) {
    check_sort<std::uint32_t>(random_words(9001 + margin, mask), 32, std::less());
  }
  check_sort<std::uint32_t>(Words(5000 + margin, ~0U), 32, std::less());
}

TEST_P(AgainstStd, SortComparesOnlyTheKeyBits) {
  for (const std::uint32_t bits : {1, 7, 8, 9, 17, 24, 25, 31}) {
    const std::uint32_t mask = (1U << bits) - 1;
    check_sort<std::uint32_t>(random_words(5003 + margin), bits,
                              [&](std::uint32_t a, std::uint32_t b) { return (a & mask) < (b & mask); });
  }
}

TEST_P(AgainstStd, SortOrdersSignedAndFloatKeys) {
  Words words = random_words(5003 + margin);
  std::ranges::transform(std::vector{0.0f, -0.0f, infinity, -infinity, not_a_number, -not_a_number}, words.begin(),
                         [](float value) { return std::bit_cast<std::uint32_t>(value); });
  check_sort<std::int32_t>(words, 32, std::less());
  // `rank` takes NaNs of one sign for equal, so they all get one payload.
  for (std::uint32_t& word : words)
    word = std::isnan(std::bit_cast<float>(word)) ? (word & 0x80000000) | 0x7fc00000 : word;
  const auto rank = [](float key) {
    const bool is_nan = std::isnan(key);
    return std::tuple(is_nan ? (std::signbit(key) ? -1 : 1) : 0, is_nan ? 0 : key, !std::signbit(key));
  };
  check_sort<float>(words, 32, [&](float a, float b) { return rank(a) < rank(b); });
}

TEST_P(AgainstStd, SortNeedsNoValues) {
  for (const std::uint32_t bits : {24, 32}) {
    Words words = random_words(9001 + margin, ~0U >> (32 - bits));
    Buffer keys = buffer_of(gpu, words);
    algorithms.sort<std::uint32_t>({.keys = keys, .count = count_of(9001), .key_bits = bits});
    std::sort(words.begin(), words.begin() + 9001);
    EXPECT_EQ(contents(keys), words) << bits;
  }
}

TEST_P(AgainstStd, CompactionKeepsFlaggedElementsInOrder) {
  for (const std::uint32_t count : edge_sizes) {
    const Words words = random_words(count + margin);
    const Words marks = random_words(words.size(), count % 3 == 0 ? ~0U : 0x80000000);
    const Buffer values = buffer_of(gpu, words);
    const Buffer flags = buffer_of(gpu, marks);
    const Buffer kept = buffer_of(gpu, Words{5});
    for (const Buffer* source : {&values, static_cast<const Buffer*>(nullptr)}) {
      Words expected(words.size(), 5);
      Buffer output = buffer_of(gpu, expected);
      algorithms.compact({flags, source, output, kept, count_of(count)});
      std::uint32_t next = 0;
      for (std::uint32_t index = 0; index < count; ++index) {
        if (marks[index] != 0) expected[next++] = source != nullptr ? words[index] : index;
      }
      EXPECT_EQ(contents(output), expected) << count;
      EXPECT_EQ(contents(kept), Words{next}) << count;
    }
  }
}

TEST_P(AgainstStd, ReductionsFoldEachType) {
  check_reductions<std::uint32_t>(0, ~0U);
  check_reductions(std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max());
  check_reductions(-infinity, infinity);
}

TEST_P(AgainstStd, MinAndMaxPassOverNaNs) {
  const std::vector elements{not_a_number, 2.5f, -not_a_number, -1.5f, not_a_number};
  EXPECT_EQ(reduced(elements, 5, ReduceOp::min), -1.5f);
  EXPECT_EQ(reduced(elements, 5, ReduceOp::max), 2.5f);
  EXPECT_TRUE(std::isnan(reduced(elements, 5, ReduceOp::sum)));
}

TEST_P(AgainstStd, AFloatSumIsCloseAndRepeats) {
  std::vector<float> elements;
  for (const std::uint32_t word : random_words(100'000)) elements.push_back(float(word) * 1e-9f);
  const float sum = reduced(elements, 100'000, ReduceOp::sum);
  const double exact = std::accumulate(elements.begin(), elements.end(), 0.0);
  EXPECT_NEAR(sum, exact, exact * 1e-6);
  EXPECT_EQ(reduced(elements, 100'000, ReduceOp::sum), sum);
}

/// More tiles than a tile has elements, which takes a third level, and a second turn of the sort's scan.
class ManyTiles : public AgainstStd {
 protected:
  static constexpr std::uint32_t many = 2048 * 2048 + 2049;
};

INSTANTIATE_TEST_SUITE_P(, ManyTiles, ::testing::Values(as_least_counting), ::testing::PrintToStringParamName());

TEST_P(ManyTiles, AreScanned) { check_scans(many); }

TEST_P(ManyTiles, AreReduced) {
  const Words words = random_words(many);
  EXPECT_EQ(reduced(words, many, ReduceOp::sum), std::accumulate(words.begin(), words.end(), 0U));
  EXPECT_EQ(reduced(words, 3, ReduceOp::sum), words[0] + words[1] + words[2]);
}

TEST_P(ManyTiles, AreSorted) {
  const Words words = random_words(many);
  Buffer keys = buffer_of(gpu, words);
  algorithms.sort<std::uint32_t>({.keys = keys, .count = count_of(many), .key_bits = 1});
  Words expected;
  Words odd;
  std::ranges::partition_copy(words, std::back_inserter(expected), std::back_inserter(odd),
                              [](std::uint32_t key) { return key % 2 == 0; });
  expected.insert(expected.end(), odd.begin(), odd.end());
  EXPECT_EQ(contents(keys), expected);
}

}  // namespace
}  // namespace throng::test
