#include "core/counting_sort.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace throng::detail {
namespace {

TEST(CountingSort, IsStableAndLeavesEachKeysEnd) {
  const std::vector<std::string> words{"ccc", "b", "", "aaa", "a", "bbb"};
  std::vector<std::string> sorted(2 + words.size(), "-");
  std::array<std::uint32_t, 5> ends{9, 9, 9, 9, 9};
  const auto for_each_word = [&](auto&& visit) {
    for (const std::string& word : words) visit(static_cast<std::uint32_t>(word.size()), word);
  };
  counting_sort(ends, for_each_word, [&](std::uint32_t place, const std::string& word) { sorted.at(place) = word; }, 2);

  EXPECT_EQ(sorted, (std::vector<std::string>{"-", "-", "", "b", "a", "ccc", "aaa", "bbb"}));
  EXPECT_EQ(ends, (std::array<std::uint32_t, 5>{3, 5, 5, 8, 8}));
}

}  // namespace
}  // namespace throng::detail
