#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "throng/model/model.hpp"

namespace throng::detail {

/// How one workgroup turns local matrices into world matrices, in place.
///
/// It is a prefix scan over a tree. In round r, a node whose depth has bit r set multiplies by its ancestor at the
/// nearest depth whose bits below r are all set and whose bit r is clear. That ancestor rests in the round, so a round
/// needs one barrier, and a depth of d takes log2(d) rounds. A matrix stays in its invocation's registers, and goes to
/// its cell only when another invocation is about to read it.
struct Tiling {
  static constexpr std::uint64_t no_ancestor = 0xff;

  struct Place {
    std::uint32_t tile = 0;
    std::uint32_t cell = 0;
    std::uint64_t ancestors = ~std::uint64_t{0};  ///< A byte a round: a cell, or `no_ancestor`.
    std::uint32_t stores = 0;                     ///< Bit r: it goes to its cell after r rounds.
    std::uint32_t rounds = 0;                     ///< After this many it is finished.

    void store_when_finished() noexcept { stores |= 1u << rounds; }
  };

  std::vector<std::uint32_t> order;   ///< Nodes, parents first.
  std::vector<Place> places;          ///< By node.
  std::vector<std::uint32_t> rounds;  ///< By tile. There is always one.
};

/// `cells` is from 18 to 128, or no less than the number of nodes. Within a tile, cells go to nodes by rising `ranks`.
[[nodiscard]] Tiling tile_nodes(std::span<const Node> nodes, std::span<const std::uint32_t> ranks, std::uint32_t cells);

}  // namespace throng::detail
