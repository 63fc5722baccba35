#pragma once

#include "throng/ecs/system.hpp"

#include "ecs/storage.hpp"
#include "mirror/readback/download.hpp"

namespace throng::detail::ecs {

/// Rows of one chunk's column, or a resource: what comes back from the device as one.
struct ColumnSlice {
  /// All the rows in use.
  static ColumnSlice of(Chunk& chunk, std::size_t column) noexcept {
    return {&chunk.archetype->columns[column], &chunk.cells[column], &chunk, {chunk.page, 0, chunk.count()}};
  }
  static ColumnSlice of(ResourceValue& resource) noexcept {
    return {&resource.column, &resource.cell, nullptr, {0, 0, 1}};
  }
  static ColumnSlice of_row(RowAt at, std::size_t column) noexcept {
    ColumnSlice slice = of(*at.chunk, column);
    slice.rows = {at.chunk->page, at.row, 1};
    slice.whole = false;
    return slice;
  }

  [[nodiscard]] std::uint64_t bytes() const noexcept { return std::uint64_t{rows.count} * column->component().size; }
  /// Adds it to a download, and later copies it from there, except for what the CPU has written.
  void ask(Download& download) {
    offset = download.size();
    column->ask(download, rows, !whole);
  }
  void take(const Download& download) const noexcept { column->take(download, offset, rows); }

  Column* column = nullptr;
  Cell* cell = nullptr;
  Chunk* chunk = nullptr;  ///< Null for a resource.
  PageRows rows;
  bool whole = true;         ///< Once it is back, its page is no longer ahead.
  std::uint64_t offset = 0;  ///< In its download.
};

/// Calls `visit(slice)` for each of the component's pages that is ahead, in the archetypes that pass the filter.
template <class Visit>
void for_each_ahead(Storage& storage, const ComponentState& component, const Filter& filter, Visit&& visit) {
  if (component.pages_ahead == 0) return;
  for (Archetype* archetype : storage.of(component).archetypes) {
    const std::uint32_t column = archetype->column_of(component.id);
    if (archetype->columns[column].pages_ahead == 0 || !archetype->matches(filter.with, filter.without)) continue;
    for (const auto& chunk : archetype->used_chunks()) {
      if (chunk->cells[column].ahead) visit(ColumnSlice::of(*chunk, column));
    }
  }
}

}  // namespace throng::detail::ecs
