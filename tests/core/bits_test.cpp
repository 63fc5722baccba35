#include "core/bits.hpp"

#include <gmock/gmock.h>

#include "core/bit_set.hpp"

namespace throng::test {

TEST(Bits, StretchesReachTheTopOfTheWord) {
  using Stretches = std::vector<std::pair<unsigned, unsigned>>;
  const auto stretches = [](std::uint64_t word) {
    Stretches seen;
    detail::for_each_stretch(word, [&](unsigned first, unsigned count) { seen.emplace_back(first, count); });
    return seen;
  };
  EXPECT_EQ(stretches(0), Stretches{});
  EXPECT_EQ(stretches(~0ull), (Stretches{{0, 64}}));
  EXPECT_EQ(stretches(0xC000'0000'0000'00F1), (Stretches{{0, 1}, {4, 4}, {62, 2}}));
}

TEST(BitSet, FindsTheNextClearBitAcrossBothLevels) {
  detail::BitSet bits;
  EXPECT_EQ(bits.next_clear(5), 5);
  bits.grow(12'800);
  for (unsigned i = 0; i < 12'800; ++i) bits.set(i);
  EXPECT_EQ(bits.next_clear(0), 12'800);
  bits.reset(3);
  bits.reset(9000);
  EXPECT_EQ(bits.next_clear(0), 3);
  EXPECT_EQ(bits.next_clear(4), 9000);
  EXPECT_EQ(bits.next_clear(9001), 12'800);
}

}  // namespace throng::test
