#include "ecs/device/row_bounds.hpp"

#include <algorithm>

namespace throng::detail::ecs {

std::uint64_t RowBounds::rows_in(const LentSet& archetypes) const noexcept {
  std::uint64_t sum = 0;
  for (std::size_t number = 0, left = archetypes.count(); left != 0; ++number) {
    if (!archetypes[number]) continue;
    sum += rows[number];
    --left;
  }
  return std::min(sum, all_rows);
}

RowBounds RowBounds::after(const Growth& growth) const noexcept {
  RowBounds next = *this;
  const auto add = [&next](std::size_t number, std::uint64_t count) {
    next.rows[number] =
        static_cast<std::uint32_t>(std::min({next.rows[number] + count, next.all_rows, std::uint64_t{UINT32_MAX}}));
  };
  for (const Growth::Births& births : growth.births) {
    const std::uint64_t count = births.a_row * (births.other_rows + rows_in(births.parents));
    next.all_rows += count;
    next.taken_slots += count;
    for (std::size_t number = 0, left = births.homes.count(); left != 0; ++number) {
      if (!births.homes[number]) continue;
      add(number, count);
      --left;
    }
  }
  for (const auto [from, to] : growth.routes) add(to, rows[from]);
  next.used_slots = std::max(used_slots, next.taken_slots);
  return next;
}

}  // namespace throng::detail::ecs
