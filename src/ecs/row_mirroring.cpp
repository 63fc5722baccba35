#include "ecs/row_mirroring.hpp"

#include "mirror/mirror.hpp"

namespace throng::detail::ecs {
namespace {

/// Whether only the device has the values that these moves take.
bool moves_only_on_device(const Archetype& archetype, std::uint32_t column, std::span<const RowMove> moves) noexcept {
  for (auto page = moves.back().from >> archetype.shift; page <= moves.front().from >> archetype.shift; ++page) {
    if (!archetype.chunks[page]->cells[column].ahead || archetype.columns[column].has_marks(page)) return false;
  }
  return true;
}

void mirror_column_moves(WorldState& world, Archetype& archetype, std::uint32_t column,
                         std::span<const RowMove> moves) noexcept {
  const Column& whole = archetype.columns[column];
  if (moves_only_on_device(archetype, column, moves)) {
    whole.mirror().move_on_device(moves);
    if (whole.pages_ahead == archetype.used_chunks().size() && world.coherence->prefetcher.idle()) return;
    for (const RowMove move : moves) world.coherence->set_ahead(*archetype.at(move.to).chunk, column);
    return;
  }
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (i + miss_lead < moves.size()) whole.foresee(moves[i + miss_lead].to >> archetype.shift);
    mirror_value(world, archetype.at(moves[i].to), column, archetype.at(moves[i].from), column);
  }
}

}  // namespace

void mark_rows(RowAt at, std::size_t column, std::uint32_t count) noexcept {
  const Cell& cell = at.chunk->cells[column];
  const auto words = static_cast<std::uint32_t>(cell.stride / 4);
  if (cell.page != nullptr)
    at.chunk->archetype->columns[column].mirror().mark(*cell.page, at.row * words, count * words);
}

void mark_row(WorldState& world, RowAt at) noexcept {
  for (const Cell& cell : at.chunk->cells) mark_value(at, cell);
  world.storage->mark_slot(at.chunk->entities()[at.row].index);
}

void mirror_value_ahead(WorldState& world, RowAt to, std::uint32_t to_column, RowAt from,
                        std::uint32_t from_column) noexcept {
  Mirror& target = to.chunk->archetype->columns[to_column].mirror();
  Mirror& source = from.chunk->archetype->columns[from_column].mirror();
  if (Mirror::follow_move(target, *to.chunk->cells[to_column].page, to.row, source,
                          *from.chunk->cells[from_column].page, from.row)) {
    world.coherence->set_ahead(*to.chunk, to_column);
  }
}

void mirror_emptied(WorldState& world, Chunk& chunk) noexcept {
  for (std::size_t column = 0; column < chunk.cells.size(); ++column) {
    if (Page* page = chunk.cells[column].page) page->dirty.clear();
    if (chunk.cells[column].ahead) world.coherence->catch_up(ColumnSlice::of(chunk, column));
  }
}

void mirror_closed_gap(WorldState& world, RowAt gap, RowAt last) noexcept {
  if (gap.place() != last.place()) {
    for (std::uint32_t column = 0; column < gap.chunk->cells.size(); ++column)
      mirror_value(world, gap, column, last, column);
    world.storage->mark_slot(gap.chunk->entities()[gap.row].index);
  }
  if (last.row == 0) mirror_emptied(world, *last.chunk);
}

void mirror_moves(WorldState& world, Archetype& archetype, std::span<const RowMove> moves) noexcept {
  for (std::uint32_t column = 0; column < archetype.columns.size() && !moves.empty(); ++column) {
    if (archetype.columns[column].attached()) mirror_column_moves(world, archetype, column, moves);
  }
}

}  // namespace throng::detail::ecs
