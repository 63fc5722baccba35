#pragma once

#include <vector>

#include "throng/ecs/entity.hpp"

#include "kernel/grid/cells.hpp"

namespace throng::detail::grid {

/// Holds the arrays of a built grid, for searches on the CPU. They never shrink, so a search that outlasts a rebuild
/// stays inside them.
struct View {
  Cells cells;
  std::vector<Point> points;  ///< By bucket, and within a bucket in the order in which they were given.
  std::vector<Entity> entities;
  std::vector<std::uint32_t> starts;  ///< Each bucket's first point, the one after the ring included.
};

}  // namespace throng::detail::grid
