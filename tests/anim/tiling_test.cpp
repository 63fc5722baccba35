#include "anim/skeleton/tiling.hpp"

#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace throng::test {

/// The pose shader leaves out a barrier on the strength of this, and a software device would not show the race.
TEST(Tiling, TheLastRoundReadsNoCellThatTheFirstWrites) {
  std::mt19937 random(1);
  int reads = 0;
  for (std::uint32_t count = 3; count <= 128; ++count) {
    std::vector<Node> nodes(count);
    const std::uint32_t reach = 1 + random() % 6;
    for (std::uint32_t node = 1; node < count; ++node) nodes[node].parent = node - 1 - random() % std::min(node, reach);
    const detail::Tiling tiling = detail::tile_nodes(nodes, std::vector<std::uint32_t>(count), count);
    if (tiling.rounds.at(0) < 2) continue;

    std::vector<bool> written_first(count);
    for (const detail::Tiling::Place& place : tiling.places) written_first[place.cell] = (place.stores & 1) != 0;
    for (const detail::Tiling::Place& place : tiling.places) {
      const std::uint64_t cell = place.ancestors >> 8 * (tiling.rounds[0] - 1) & 0xff;
      if (cell == detail::Tiling::no_ancestor) continue;
      ASSERT_FALSE(written_first[cell]) << count << " nodes";
      ++reads;
    }
  }
  EXPECT_GT(reads, 1000);
}

}  // namespace throng::test
