#include "ecs/device/row_mirroring.hpp"

#include "core/platform.hpp"

namespace throng::detail::ecs {
namespace {

/// Whether only the device has the values that these moves take.
bool moves_only_on_device(const Archetype& archetype, std::uint32_t column, std::span<const RowMove> moves) noexcept {
  const auto [lowest, highest] = std::minmax(moves.front().from, moves.back().from);
  for (auto page = lowest >> archetype.shift; page <= highest >> archetype.shift; ++page) {
    if (!archetype.chunks[page]->cells[column].ahead || archetype.columns[column].has_marks(page)) return false;
  }
  return true;
}

void mirror_column_moves(Coherence& coherence, Archetype& archetype, std::uint32_t column,
                         std::span<const RowMove> moves) noexcept {
  const Column& whole = archetype.columns[column];
  if (moves_only_on_device(archetype, column, moves)) {
    whole.mirror().move_on_device(moves);
    if (whole.pages_ahead == archetype.used_chunks().size() && coherence.prefetcher.idle()) return;
    for (const RowMove move : moves) coherence.set_ahead(*archetype.at(move.to).chunk, column);
    return;
  }
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (i + miss_lead < moves.size()) {
      const Page& soon = whole.page(moves[i + miss_lead].to >> archetype.shift);
      platform::prefetch(&soon);
      platform::prefetch(&soon.synced);
    }
    mirror_value(coherence, archetype.at(moves[i].to), column, archetype.at(moves[i].from), column);
  }
}

}  // namespace

void mark_rows(RowAt at, std::size_t column, std::uint32_t count) noexcept {
  const Cell& cell = at.chunk->cells[column];
  if (cell.page != nullptr)
    at.chunk->archetype->columns[column].mirror().mark(*cell.page, at.row * cell.units, count * cell.units);
}

void mark_row(Storage& storage, RowAt at) noexcept {
  for (const Cell& cell : at.chunk->cells) mark_value(at, cell);
  storage.mark_slot(at.chunk->entities()[at.row].index);
}

void mirror_value_ahead(Coherence& coherence, RowAt to, std::uint32_t to_column, RowAt from,
                        std::uint32_t from_column) noexcept {
  Mirror& target = to.chunk->archetype->columns[to_column].mirror();
  Mirror& source = from.chunk->archetype->columns[from_column].mirror();
  if (Mirror::follow_move(target, *to.chunk->cells[to_column].page, to.row, source,
                          *from.chunk->cells[from_column].page, from.row)) {
    coherence.set_ahead(*to.chunk, to_column);
  }
}

void mirror_emptied(Coherence& coherence, Chunk& chunk) noexcept {
  for (std::size_t column = 0; column < chunk.cells.size(); ++column) {
    if (Page* page = chunk.cells[column].page) page->dirty.clear();
    if (chunk.cells[column].ahead) coherence.catch_up(ColumnSlice::of(chunk, column));
  }
}

void mirror_closed_gap(Coherence& coherence, RowAt gap, RowAt last) noexcept {
  if (gap.place() != last.place()) {
    for (std::uint32_t column = 0; column < gap.chunk->cells.size(); ++column)
      mirror_value(coherence, gap, column, last, column);
    coherence.storage.mark_slot(gap.chunk->entities()[gap.row].index);
  }
  if (last.row == 0) mirror_emptied(coherence, *last.chunk);
}

void mirror_moves(Coherence& coherence, Archetype& archetype, std::span<const RowMove> moves) noexcept {
  for (std::uint32_t column = 0; column < archetype.columns.size() && !moves.empty(); ++column) {
    if (archetype.columns[column].attached()) mirror_column_moves(coherence, archetype, column, moves);
  }
}

}  // namespace throng::detail::ecs
