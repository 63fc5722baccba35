#include "anim/skeleton/tiling.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "anim/data/blob.hpp"

namespace throng::detail {
namespace {

/// Depth first, with each node's largest subtree last. At any point of that order, at most log2(nodes) + 1 earlier
/// nodes still have children to come, so a tile always has cells to spare.
std::vector<std::uint32_t> order_nodes(std::span<const Node> nodes) {
  const std::uint32_t top = count_of(nodes);  // Stands for the parent of the roots.
  std::vector<std::vector<std::uint32_t>> children(top + 1);
  for (std::uint32_t node = 0; node < top; ++node) children[nodes[node].parent.value_or(top)].push_back(node);

  std::vector<std::uint32_t> order = children[top];
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const std::uint32_t child : children[order[i]]) order.push_back(child);
  }
  std::vector<std::uint32_t> sizes(top + 1, 1);
  for (std::size_t i = order.size(); i-- > 0;) sizes[nodes[order[i]].parent.value_or(top)] += sizes[order[i]];

  order.clear();
  for (std::vector<std::uint32_t> pending{top}; !pending.empty();) {
    const std::uint32_t node = pending.back();
    pending.pop_back();
    if (node != top) order.push_back(node);
    std::ranges::sort(children[node], {}, [&](std::uint32_t child) { return std::pair(sizes[child], child); });
    pending.insert(pending.end(), children[node].rbegin(), children[node].rend());
  }
  return order;
}

/// For a node whose ancestors have their places. A parent from an earlier tile is finished, and so counts as a root.
void plan_rounds(std::span<const Node> nodes, std::vector<Tiling::Place>& places, std::uint32_t node) {
  Tiling::Place& place = places[node];
  std::vector<Tiling::Place*> path;  // From the parent up.
  for (auto above = nodes[node].parent; above; above = nodes[*above].parent) {
    path.push_back(&places[*above]);
    if (path.back()->tile != place.tile) break;
  }
  const std::uint32_t depth = count_of(path);
  for (std::uint32_t round = 0; depth >> round != 0; ++round) {
    if ((depth >> round & 1) == 0) continue;
    Tiling::Place& ancestor = *path[depth % (1u << round)];
    place.ancestors &= ~(Tiling::no_ancestor << 8 * round);
    place.ancestors |= std::uint64_t{ancestor.cell} << 8 * round;
    place.rounds = round + 1;
    if (ancestor.tile == place.tile) {
      ancestor.stores |= 1u << round;
    } else {
      ancestor.store_when_finished();
    }
  }
}

}  // namespace

Tiling tile_nodes(std::span<const Node> nodes, std::span<const std::uint32_t> ranks, std::uint32_t cells) {
  Tiling tiling{.order = order_nodes(nodes), .places = std::vector<Tiling::Place>(nodes.size())};
  std::vector<std::uint32_t> children_left(nodes.size());
  for (const Node& node : nodes) {
    if (node.parent) ++children_left[*node.parent];
  }
  std::vector<std::optional<std::uint32_t>> occupants(cells);
  std::span<const std::uint32_t> left = tiling.order;
  do {
    std::vector<std::uint32_t> free_cells;
    for (std::uint32_t cell = 0; cell < cells; ++cell) {
      if (!occupants[cell] || children_left[*occupants[cell]] == 0) free_cells.push_back(cell);
    }
    const std::span<const std::uint32_t> members = left.first(std::min(left.size(), free_cells.size()));
    left = left.subspan(members.size());

    std::vector<std::uint32_t> by_rank(members.begin(), members.end());
    std::ranges::sort(by_rank, {}, [&](std::uint32_t node) { return std::pair(ranks[node], node); });
    for (auto cell = free_cells.begin(); const std::uint32_t node : by_rank) {
      occupants[*cell] = node;
      tiling.places[node] = {.tile = count_of(tiling.rounds), .cell = *cell++};
    }
    std::uint32_t& rounds = tiling.rounds.emplace_back();
    for (const std::uint32_t node : members) {
      plan_rounds(nodes, tiling.places, node);
      rounds = std::max(rounds, tiling.places[node].rounds);
      if (nodes[node].parent) --children_left[*nodes[node].parent];
    }
  } while (!left.empty());
  return tiling;
}

}  // namespace throng::detail
