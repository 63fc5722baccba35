#include "anim/tiling.hpp"

#include <algorithm>
#include <optional>

#include "anim/blob.hpp"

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
    std::ranges::stable_sort(children[node], {}, [&](std::uint32_t child) { return sizes[child]; });
    pending.insert(pending.end(), children[node].rbegin(), children[node].rend());
  }
  return order;
}

/// Fills in the ancestors of a node that has its cell, and returns how many rounds it needs. A parent from an earlier
/// tile is finished, and so counts as a root.
std::uint32_t plan_rounds(std::span<const Node> nodes, std::vector<Tiling::Place>& places, std::uint32_t node) {
  Tiling::Place& place = places[node];
  std::vector<std::uint64_t> path;  // Cells, from the parent up.
  for (auto above = nodes[node].parent; above; above = nodes[*above].parent) {
    path.push_back(places[*above].cell);
    if (places[*above].tile != place.tile) break;
  }
  const std::uint32_t depth = count_of(path);
  std::uint32_t round = 0;
  for (; depth >> round != 0; ++round) {
    if ((depth >> round & 1) == 0) continue;
    place.ancestors &= ~(Tiling::no_ancestor << 8 * round);
    place.ancestors |= path[depth % (1u << round)] << 8 * round;
  }
  return round;
}

}  // namespace

Tiling tile_nodes(std::span<const Node> nodes, std::uint32_t cells) {
  Tiling tiling{.order = order_nodes(nodes), .places = std::vector<Tiling::Place>(nodes.size())};
  std::vector<std::uint32_t> children_left(nodes.size());
  for (const Node& node : nodes) {
    if (node.parent) ++children_left[*node.parent];
  }
  std::vector<std::optional<std::uint32_t>> occupants(cells);
  auto next = tiling.order.begin();
  do {
    for (std::optional<std::uint32_t>& occupant : occupants) {
      if (occupant && children_left[*occupant] == 0) occupant.reset();
    }
    std::uint32_t rounds = 0;
    for (std::uint32_t cell = 0; cell < cells && next != tiling.order.end(); ++cell) {
      if (occupants[cell]) continue;
      const std::uint32_t node = *next++;
      occupants[cell] = node;
      tiling.places[node] = {.tile = count_of(tiling.rounds), .cell = cell};
      rounds = std::max(rounds, plan_rounds(nodes, tiling.places, node));
      if (nodes[node].parent) --children_left[*nodes[node].parent];
    }
    tiling.rounds.push_back(rounds);
  } while (next != tiling.order.end());
  return tiling;
}

}  // namespace throng::detail
