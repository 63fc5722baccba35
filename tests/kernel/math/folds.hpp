#pragma once

#include <array>

#include "throng/kernel/kernel.hpp"

namespace fold_test {
using namespace throng::kernel;

struct Spot {
  vec2 at{0};
};
THRONG_FIELDS(Spot, at);

struct Addends {
  std::array<float, 6> values{};
};
THRONG_FIELDS(Addends, values);

struct Least {
  std::array<float, 6> values{};
};
THRONG_FIELDS(Least, values);

struct Greatest {
  std::array<float, 6> values{};
};
THRONG_FIELDS(Greatest, values);

/// On the GPU its rows run in the grid's order. Each adds its values once for itself, which is its only neighbour.
THRONG_KERNEL void add_in_grid_order(const Spot& spot, const Addends& addends, Neighbours<Spot> grid,
                                     Sum<Addends> sum) {
  for ([[maybe_unused]] const Neighbour2 near : grid.within(spot.at, 0.5f)) sum.add(addends);
}

THRONG_KERNEL void find_extremes(const Addends& addends, Min<Least> least, Max<Greatest> greatest) {
  least.add({addends.values});
  greatest.add({addends.values});
}

}  // namespace fold_test
