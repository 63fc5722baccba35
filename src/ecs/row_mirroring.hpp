#pragma once

#include <span>

#include "ecs/coherence.hpp"
#include "ecs/rows.hpp"
#include "mirror/page.hpp"
#include "mirror/row_move.hpp"

// Tells the device of changes that the CPU's copy of a `mirrored` archetype has had. A value that may be ahead moves on
// the device too. Any other is marked, and goes up if a dispatch comes to need it.
namespace throng::detail::ecs {

/// Marks the values of `count` rows, if the column is attached.
inline void mark_rows(RowAt at, std::size_t column, std::uint32_t count) noexcept {
  if (!at.chunk->archetype->mirrored) return;
  const auto stride = static_cast<std::uint32_t>(at.chunk->cells[column].stride);
  at.chunk->archetype->columns[column].mark(at.chunk->page, at.row * stride, count * stride);
}

/// The same for one value of a column that is attached, with no call for most of a long series.
[[gnu::always_inline]] inline void mark_value(RowAt at, std::size_t column) noexcept {
  const Cell& cell = at.chunk->cells[column];
  const auto words = static_cast<std::uint32_t>(cell.stride / 4);
  if (!cell.page->dirty.try_continue(at.row * words, words)) [[unlikely]] {
    mark_rows(at, column, 1);
  }
}

/// For a value that has moved from a page that is ahead to a column that is attached.
void mirror_value_ahead(WorldState& world, RowAt to, std::uint32_t to_column, RowAt from,
                        std::uint32_t from_column) noexcept;

/// For a value that has moved to a column that is attached. One that is not can get only values that the CPU has: their
/// page is ahead, if at all, only since this plan, and by the arrival of other rows.
[[gnu::always_inline]] inline void mirror_value(WorldState& world, RowAt to, std::uint32_t to_column, RowAt from,
                                                std::uint32_t from_column) noexcept {
  if (from.chunk->cells[from_column].ahead) return mirror_value_ahead(world, to, to_column, from, from_column);
  mark_value(to, to_column);
}

/// For a chunk that has lost its last row.
void mirror_emptied(WorldState& world, Chunk& chunk) noexcept;

/// For many moves within an archetype, which are from its last rows down and share no row.
void mirror_moves(WorldState& world, Archetype& archetype, std::span<const RowMove> moves) noexcept;

/// For a gap that was filled with what was the archetype's `last` row, or was itself that row.
[[gnu::always_inline]] inline void mirror_closed_gap(WorldState& world, RowAt gap, RowAt last) noexcept {
  if (gap.chunk != last.chunk || gap.row != last.row) {
    for (const std::uint32_t column : gap.chunk->archetype->attached) mirror_value(world, gap, column, last, column);
    if (world.storage->device_slots) world.storage->mark_slot(last.chunk->entities()[last.row].index);
  }
  if (last.row == 0) mirror_emptied(world, *last.chunk);
}

inline void mirror_spawn(WorldState& world, Entity entity, RowAt at) noexcept {
  for (const std::uint32_t column : at.chunk->archetype->attached) mark_value(at, column);
  world.storage->mark_slot(entity.index);
}

/// All that `expect_moves` does for one entity of a plain archetype, but for room for its row. It begins a plan.
inline void expect_mirrored_move(WorldState& world, const Archetype& from, Archetype* to) {
  if (!world.coherence->any_ahead()) return;
  world.begin_plan();
  world.coherence->expect_moves(from, to, 1);
}

/// `take_run`, for a run that is mirrored.
[[gnu::always_inline]] inline void take_mirrored_run(WorldState& world, Entity entity, void* const* values) noexcept {
  const RowAt from = world.storage->row_of_entity(entity.index);
  const RowAt to = world.move_run.next_row();
  const RowAt last = world.move_run.last_row();
  take_run(world, entity, values);
  for (const std::uint32_t column : to.chunk->archetype->attached) {
    const std::uint32_t source = world.move_run.edge().sources[column];
    // Column zero stands for a value that is new, since entities are never ahead.
    mirror_value(world, to, column, from, source);
  }
  world.storage->mark_slot(entity.index);
  mirror_closed_gap(world, from, last);
}

}  // namespace throng::detail::ecs
