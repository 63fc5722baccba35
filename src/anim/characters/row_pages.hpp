#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/platform.hpp"
#include "mirror/mirror.hpp"

namespace throng::detail {

/// Holds one kind of per-character data in a mirror, at the rows that `CharacterIds` gives. A page exists while any of
/// its rows is in use. A row that is given up keeps its bytes, so that costs no upload.
class RowPages {
 public:
  RowPages(Context& context, MirrorOptions options) : mirror(context, std::move(options)) {}

  /// After this, `enter` cannot fail for the row until the next flush.
  void prepare(std::uint32_t row) {
    const std::uint32_t page = row >> mirror.page_shift();
    if (page >= counts_.size()) counts_.resize(page + 1);
    if (counts_[page] == 0 && mirror.find_page(page) == nullptr) mirror.vacate(mirror.add_page(page));
  }

  void enter(std::uint32_t row) noexcept {
    if (counts_[row >> mirror.page_shift()]++ == 0) page_of(row).vacant = false;
  }

  void leave(std::uint32_t row) noexcept {
    if (--counts_[row >> mirror.page_shift()] == 0) mirror.vacate(page_of(row));
  }

  /// The CPU copy.
  template <class T>
  [[nodiscard]] T& at(std::uint32_t row) const noexcept {
    return reinterpret_cast<T*>(page_of(row).data)[row & (mirror.page_rows() - 1)];
  }

  /// Says that `part`, which lies in the row's CPU copy, has been written, or its first `bytes`.
  template <class T>
  void mark(std::uint32_t row, const T& part, std::uint32_t bytes = sizeof(T)) noexcept {
    Page& page = page_of(row);
    mirror.mark(page, static_cast<std::uint32_t>(reinterpret_cast<const std::byte*>(&part) - page.data) / 4, bytes / 4);
  }

  /// Starts loading the first `bytes` of a row's CPU copy, if it has one.
  void prefetch(std::uint32_t row, std::uint32_t bytes) const noexcept {
    const Page* page = mirror.find_page(row >> mirror.page_shift());
    if (page == nullptr) return;
    const std::byte* start = page->data + std::size_t{row & (mirror.page_rows() - 1)} * mirror.row_bytes();
    for (std::uint32_t offset = 0; offset < bytes; offset += 64) platform::prefetch(start + offset);
  }

  /// Replaces `part` with the device's value. Blocks.
  template <class T>
  void fetch(std::uint32_t row, T& part) {
    const auto offset = reinterpret_cast<const std::byte*>(&part) - page_of(row).data;
    part = read_now<T>(row, static_cast<std::uint32_t>(offset) % mirror.row_bytes());
  }

  template <class T>
  [[nodiscard]] T read_now(std::uint32_t row, std::uint32_t offset) {
    T value{};
    mirror.read_now(row, offset, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  Mirror mirror;

 private:
  [[nodiscard]] Page& page_of(std::uint32_t row) const noexcept {
    return *mirror.find_page(row >> mirror.page_shift());
  }

  std::vector<std::uint32_t> counts_;
};

/// `RowPages` for data that only some characters have. It remembers which rows are in use.
class OptionalRows : public RowPages {
 public:
  using RowPages::RowPages;

  [[nodiscard]] bool has(std::uint32_t row) const noexcept { return row < has_.size() && has_[row]; }

  void add(std::uint32_t row) {
    if (has(row)) return;
    if (row >= has_.size()) has_.resize(row + 1);
    prepare(row);
    enter(row);
    has_[row] = true;
  }

  void remove(std::uint32_t row) noexcept {
    if (!has(row)) return;
    has_[row] = false;
    leave(row);
  }

 private:
  std::vector<bool> has_;
};

}  // namespace throng::detail
