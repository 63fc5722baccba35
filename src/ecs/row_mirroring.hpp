#pragma once

#include <span>

#include "ecs/coherence.hpp"
#include "mirror/page.hpp"
#include "mirror/row_move.hpp"

// Tells the device of changes that the CPU's copy of a `mirrored` archetype has had. A value that may be ahead moves on
// the device too. Any other is marked, and goes up if a dispatch comes to need it.
namespace throng::detail::ecs {

/// Marks the values of `count` rows, if the column is attached.
void mark_rows(RowAt at, std::size_t column, std::uint32_t count) noexcept;

/// The same for one value, with no call for most of a long series.
[[gnu::always_inline]] inline void mark_value(RowAt at, const Cell& cell) noexcept {
  const auto words = static_cast<std::uint32_t>(cell.stride / 4);
  if (cell.page != nullptr && !cell.page->dirty.try_continue(at.row * words, words)) [[unlikely]] {
    mark_rows(at, static_cast<std::size_t>(&cell - at.chunk->cells.data()), 1);
  }
}

/// For a value that has moved from a page that is ahead to a column that is attached.
void mirror_value_ahead(WorldState& world, RowAt to, std::uint32_t to_column, RowAt from,
                        std::uint32_t from_column) noexcept;

/// For a value that has moved. A column that is not attached gets only values that the CPU has: their page is ahead, if
/// at all, only since this plan, and by the arrival of other rows.
[[gnu::always_inline]] inline void mirror_value(WorldState& world, RowAt to, std::uint32_t to_column, RowAt from,
                                                std::uint32_t from_column) noexcept {
  const Cell& target = to.chunk->cells[to_column];
  if (from.chunk->cells[from_column].ahead && target.page != nullptr) {
    mirror_value_ahead(world, to, to_column, from, from_column);
  } else {
    mark_value(to, target);
  }
}

/// For a chunk that has lost its last row.
void mirror_emptied(WorldState& world, Chunk& chunk) noexcept;

/// For many moves within an archetype, which are from its last rows down and share no row.
void mirror_moves(WorldState& world, Archetype& archetype, std::span<const RowMove> moves) noexcept;

}  // namespace throng::detail::ecs
