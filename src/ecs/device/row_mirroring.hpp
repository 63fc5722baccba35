#pragma once

#include <span>

#include "ecs/device/coherence.hpp"
#include "mirror/pages/row_move.hpp"

// Tells the device of changes that the CPU's copy of a `mirrored` archetype has had. A value that may be ahead moves on
// the device too. Any other is marked, and goes up if a dispatch comes to need it.
namespace throng::detail::ecs {

/// Marks the values of `count` rows, if the column is attached.
void mark_rows(RowAt at, std::size_t column, std::uint32_t count) noexcept;

/// Marks one value if that takes no call, as for most of a long series. True also for a null page, which needs no mark.
/// Where it fails, a caller may start again by the longer way, since a mark that is repeated does no harm.
[[nodiscard, gnu::always_inline]] inline bool try_mark(Page* page, std::size_t row, std::uint32_t units) noexcept {
  return page == nullptr || page->dirty.try_continue(static_cast<std::uint32_t>(row) * units, units);
}

/// `mark_rows` for one value.
[[gnu::always_inline]] inline void mark_value(RowAt at, const Cell& cell) noexcept {
  if (!try_mark(cell.page, at.row, cell.units)) [[unlikely]] {
    mark_rows(at, static_cast<std::size_t>(&cell - at.chunk->cells.data()), 1);
  }
}

/// Marks a row's values and its entity's slot.
void mark_row(Storage& storage, RowAt at) noexcept;

[[gnu::always_inline]] inline void mirror_new_row(Storage& storage, RowAt at) noexcept {
  if (storage.device_slots) return mark_row(storage, at);
  for (const Cell& cell : at.chunk->cells) {
    if (!try_mark(cell.page, at.row, cell.units)) return mark_row(storage, at);
  }
}

/// For a value that has moved from a page that is ahead to a column that is attached.
void mirror_value_ahead(Coherence& coherence, RowAt to, std::uint32_t to_column, RowAt from,
                        std::uint32_t from_column) noexcept;

/// For a value that has moved. A column that is not attached gets only values that the CPU has: their page is ahead, if
/// at all, only since this plan, and by the arrival of other rows.
[[gnu::always_inline]] inline void mirror_value(Coherence& coherence, RowAt to, std::uint32_t to_column, RowAt from,
                                                std::uint32_t from_column) noexcept {
  const Cell& target = to.chunk->cells[to_column];
  if (from.chunk->cells[from_column].ahead && target.page != nullptr) {
    mirror_value_ahead(coherence, to, to_column, from, from_column);
  } else {
    mark_value(to, target);
  }
}

/// For a chunk that has lost its last row.
void mirror_emptied(Coherence& coherence, Chunk& chunk) noexcept;

/// For a gap that was filled with what was the archetype's `last` row, or was itself that row.
void mirror_closed_gap(Coherence& coherence, RowAt gap, RowAt last) noexcept;

/// The same if it takes no call, and leaves the entity table out.
[[nodiscard, gnu::always_inline]] inline bool try_mirror_closed_gap(RowAt gap, RowAt last) noexcept {
  if (last.row == 0 || last.row == gap.row) return false;
  const Cell* from = last.chunk->cells.data();
  for (const Cell& to : gap.chunk->cells) {
    if ((from++)->ahead || !try_mark(to.page, gap.row, to.units)) return false;
  }
  return true;
}

/// For many moves within an archetype, which share no row, and whose sources rise or fall.
void mirror_moves(Coherence& coherence, Archetype& archetype, std::span<const RowMove> moves) noexcept;

}  // namespace throng::detail::ecs
