#include <algorithm>
#include <array>
#include <cstring>
#include <random>

#include <gtest/gtest.h>

#include "core/memory/page_arena.hpp"
#include "core/memory/range_allocator.hpp"
#include "core/platform.hpp"

namespace throng::test {

TEST(CopyPastCache, CopiesExactlyItsBytesAtAnyAlignment) {
  std::array<std::byte, 400> from{};
  std::ranges::generate(from, [random = std::minstd_rand()]() mutable { return std::byte(random() % 255 + 1); });
  for (std::size_t start = 0; start < 70; ++start) {
    for (const std::size_t bytes : {0, 4, 63, 64, 65, 128, 300}) {
      alignas(64) std::array<std::byte, 400> to{};
      std::array<std::byte, 400> expected{};
      std::memcpy(&expected[start], &from[4], bytes);
      detail::platform::copy_past_cache(&to[start], &from[4], bytes);
      ASSERT_EQ(to, expected) << start << ", " << bytes;
    }
  }
}

TEST(RangeAllocator, TakesTheSmallestHoleThatFits) {
  detail::RangeAllocator ranges;
  ranges.add_block(1000, 100);
  const auto large = ranges.allocate(30);
  EXPECT_EQ(ranges.allocate(10), 1030);
  const auto small = ranges.allocate(20);
  EXPECT_EQ(ranges.allocate(40), 1060);
  ranges.free(*large);
  ranges.free(*small);
  EXPECT_EQ(ranges.allocate(31), std::nullopt);
  EXPECT_EQ(ranges.allocate(20), 1040);
}

TEST(RangeAllocator, JoinsFreedNeighboursButNeverTwoBlocks) {
  detail::RangeAllocator ranges;
  ranges.add_block(0, 30);
  ranges.add_block(30, 30);
  for (int i = 0; i < 6; ++i) ASSERT_TRUE(ranges.allocate(10));
  for (const int address : {0, 20, 30, 50}) EXPECT_FALSE(ranges.free(address));
  EXPECT_TRUE(ranges.free(10));
  EXPECT_TRUE(ranges.free(40));
  EXPECT_EQ(ranges.allocate(31), std::nullopt);
  ranges.remove_block(0);
  EXPECT_EQ(ranges.allocate(30), 30);
}

TEST(PageArena, KeepsLiveMemoryApartThroughChurnAndTrimming) {
  struct Piece {
    std::byte* memory;
    std::size_t size;
    std::size_t alignment;
    std::byte mark;
  };
  detail::PageArena arena;
  std::mt19937 random(1);
  std::vector<Piece> pieces;
  for (int step = 0; step < 2000 || !pieces.empty(); ++step) {
    if (step < 2000 && (pieces.empty() || random() % 2 == 0)) {
      const std::size_t size = 1 + random() % 100'000;
      const std::size_t alignment = std::size_t{1} << random() % 9;
      const Piece piece{static_cast<std::byte*>(arena.allocate(size, alignment)), size, alignment, std::byte(step)};
      ASSERT_EQ(reinterpret_cast<std::uintptr_t>(piece.memory) % alignment, 0);
      std::memset(piece.memory, static_cast<int>(piece.mark), size);
      pieces.push_back(piece);
    } else {
      std::swap(pieces[random() % pieces.size()], pieces.back());
      const Piece piece = pieces.back();
      ASSERT_EQ(piece.memory[0], piece.mark);
      ASSERT_EQ(piece.memory[piece.size - 1], piece.mark);
      arena.deallocate(piece.memory, piece.size, piece.alignment);
      pieces.pop_back();
    }
    arena.trim();
  }
}

}  // namespace throng::test
