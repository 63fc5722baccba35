#pragma once

#include "ecs/storage/storage.hpp"
#include "mirror/readback/download.hpp"

namespace throng::detail::ecs {

/// A range of rows in one page of a column, or a resource: the unit in which values are read back from the device.
struct ColumnSlice {
  /// All the rows in use.
  static ColumnSlice of(Chunk& chunk, std::size_t column) noexcept {
    return {&chunk.archetype->columns[column], &chunk.cells[column], &chunk, chunk.page, 0, chunk.count()};
  }
  static ColumnSlice of(ResourceValue& resource) noexcept {
    return {&resource.column, &resource.cell, nullptr, 0, 0, 1};
  }
  static ColumnSlice of_row(RowAt at, std::size_t column) noexcept {
    return {
        &at.chunk->archetype->columns[column], &at.chunk->cells[column], at.chunk, at.chunk->page, at.row, 1, false};
  }

  [[nodiscard]] std::uint64_t bytes() const noexcept { return std::uint64_t{count} * column->component().size; }
  /// Whether the CPU has written all of it since the last upload, so that the device has nothing newer.
  [[nodiscard]] bool all_marked() const noexcept {
    return column->mirror().all_marked(column->page(page), first, count);
  }
  /// Rises whenever its page's marks are uploaded.
  [[nodiscard]] std::uint64_t flushes() const noexcept { return column->page(page).flushes; }
  /// Adds it to a download, and later copies it from there, except for what the CPU has written.
  void ask(Download& download) {
    offset = download.size();
    column->mirror().ask(download, column->page(page), first, count, !whole);
  }
  void take(const Download& download) const noexcept {
    column->mirror().take(download, offset, column->page(page), first, count);
  }

  Column* column = nullptr;
  Cell* cell = nullptr;
  Chunk* chunk = nullptr;  ///< Null for a resource.
  std::uint32_t page = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  bool whole = true;         ///< Once it is back, its page is no longer ahead.
  std::uint64_t offset = 0;  ///< In its download.
};

}  // namespace throng::detail::ecs
