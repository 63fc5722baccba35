#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/bit_set.hpp"
#include "core/memory/sparse_array.hpp"

namespace throng::detail {

/// Chooses the indices of generational ids, lowest free index first, and sees that no id is given twice. Tables' rows
/// and crowds' characters get theirs from it. The ECS's `EntityTable` does not: it reuses the index that was freed
/// last, and saved worlds depend on that order.
///
/// Indices come in pages. The allocator keeps a `PageState` for each page that was ever used, whose `highest` member
/// bounds the generations given there. It outlives the page's memory, so a page that is made again counts on from it,
/// and one that has reached the last generation is never used again. The owner stores each index's generation and each
/// page's `Occupancy`, in whatever form its shaders read.
template <class PageState>
class IdAllocator {
 public:
  /// Which of a page's indices are taken.
  struct Occupancy {
    std::uint32_t& count;
    std::uint64_t* bits;
  };

  /// A page has `1 << page_shift` indices, and at least 64.
  IdAllocator(std::uint32_t page_shift, std::uint32_t last_generation) noexcept
      : shift_(page_shift), last_slot_((1U << page_shift) - 1), last_generation_(last_generation) {}

  [[nodiscard]] std::uint32_t size() const noexcept { return size_; }
  [[nodiscard]] std::uint32_t page_size() const noexcept { return last_slot_ + 1; }
  [[nodiscard]] std::uint32_t page_of(std::uint32_t index) const noexcept { return index >> shift_; }
  [[nodiscard]] std::uint32_t slot_of(std::uint32_t index) const noexcept { return index & last_slot_; }
  [[nodiscard]] std::uint32_t first_of(std::uint32_t page) const noexcept { return page << shift_; }

  /// Makes room for a page's state, so that no other call can fail for it. Other pages' states may move.
  PageState& touch(std::uint32_t page) {
    closed_pages_.grow(page + 1);
    PageState& state = pages_.touch(page);
    page_end_ = std::max(page_end_, page + 1);
    return state;
  }
  /// Past the last page that was touched.
  [[nodiscard]] std::uint32_t page_end() const noexcept { return page_end_; }
  /// Null, or a `PageState{}`, for a page that was never touched.
  [[nodiscard]] const PageState* find(std::uint32_t page) const noexcept { return pages_.find(page); }
  [[nodiscard]] PageState& operator[](std::uint32_t page) noexcept { return pages_[page]; }
  [[nodiscard]] bool is_worn_out(const PageState& state) const noexcept { return state.highest == last_generation_; }

  /// No index below this one is free.
  [[nodiscard]] std::uint32_t search_start() const noexcept { return none_free_below_; }
  /// The first page from this one on that is neither full nor worn out.
  [[nodiscard]] std::uint32_t next_open_page(std::uint32_t page) const noexcept {
    return closed_pages_.next_clear(page);
  }
  /// The first free index from `from` on. `bits_of(page)` gives a page's occupancy bits.
  template <class BitsOf>
  [[nodiscard]] std::uint32_t next_free(std::uint32_t from, const BitsOf& bits_of) const {
    for (;;) {
      const std::uint32_t page = next_open_page(page_of(from));
      const std::uint32_t slot = find_bit(bits_of(page), page == page_of(from) ? slot_of(from) : 0, page_size(), false);
      from = first_of(page) + slot;
      if (slot != page_size()) return from;
    }
  }
  /// The same from the start, where the next search then begins.
  template <class BitsOf>
  [[nodiscard]] std::uint32_t lowest_free(const BitsOf& bits_of) {
    return none_free_below_ = next_free(none_free_below_, bits_of);
  }

  /// Takes a free index, whose page has `state`. The caller has raised `state.highest` for its generation.
  void take(std::uint32_t index, const PageState& state, Occupancy page) noexcept {
    page.bits[slot_of(index) / 64] |= bit_of(index);
    if (++page.count == page_size() || is_worn_out(state)) closed_pages_.set(page_of(index));
    ++size_;
  }
  void release(std::uint32_t index, const PageState& state, Occupancy page) noexcept {
    page.bits[slot_of(index) / 64] &= ~bit_of(index);
    if (page.count-- == page_size() && !is_worn_out(state)) closed_pages_.reset(page_of(index));
    none_free_below_ = std::min(none_free_below_, index);
    --size_;
  }

  /// For a load, which sets a page's `highest` from the file.
  void close_if_worn_out(std::uint32_t page) noexcept {
    if (is_worn_out(pages_[page])) closed_pages_.set(page);
  }
  /// Frees every index. The owner clears the occupancy of `used_pages`, which are all that have any taken.
  void release_all(std::span<const std::uint32_t> used_pages) noexcept {
    for (const std::uint32_t page : used_pages) {
      if (!is_worn_out(pages_[page])) closed_pages_.reset(page);
    }
    size_ = none_free_below_ = 0;
  }
  /// The same, and forgets which generations were given.
  void reset() noexcept {
    for (std::uint32_t page = 0; page < page_end_; ++page) {
      if (pages_.find(page) != nullptr) pages_[page] = {};
      closed_pages_.reset(page);
    }
    size_ = none_free_below_ = 0;
  }

 private:
  std::uint32_t shift_;
  std::uint32_t last_slot_;
  std::uint32_t last_generation_;
  std::uint32_t size_ = 0;
  std::uint32_t page_end_ = 0;
  std::uint32_t none_free_below_ = 0;
  BitSet closed_pages_;  // Full, or worn out.
  SparseArray<PageState> pages_;
};

}  // namespace throng::detail
