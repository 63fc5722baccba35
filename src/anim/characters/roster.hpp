#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "throng/mirror/row.hpp"

#include "anim/characters/row_pages.hpp"
#include "core/bit_set.hpp"

namespace throng::detail {

/// Says which rows of a herd live, in one word a row: its generation below its flags, or zero. A table's occupancy
/// takes three words in three cache lines, and a spawn must read one of them, which is most of the cost of churn.
///
/// Generations are counted by page, and the count outlives the page. One whose count has run out is never used again.
class Roster {
 public:
  static constexpr std::uint32_t page_rows = 4096;
  static constexpr std::uint32_t owners_shift = 30;
  static constexpr std::uint32_t asked = 1U << 29;  ///< `tg_asked`.
  static constexpr std::uint32_t last_generation = asked - 1;

  /// Generations start above `first_generation`.
  Roster(Context& context, std::string name, std::uint32_t first_generation = 0);

  [[nodiscard]] Mirror& mirror() noexcept { return words_.mirror; }
  [[nodiscard]] std::uint32_t size() const noexcept { return size_; }

  /// Null if none lives there.
  [[nodiscard]] Row row_at(std::uint32_t index) const noexcept {
    const std::uint32_t generation = word_at(index) & last_generation;
    return generation != 0 ? Row{index, generation} : Row{};
  }
  [[nodiscard]] bool contains(Row row) const noexcept {
    return row && (word_at(row.index) & last_generation) == row.generation;
  }
  [[nodiscard]] std::uint32_t owners(std::uint32_t index) const noexcept { return word_at(index) >> owners_shift; }
  void set_owners(std::uint32_t index, std::uint32_t owners) noexcept {
    write(index, (word_at(index) & (asked | last_generation)) | owners << owners_shift);
  }
  [[nodiscard]] bool is_asked(std::uint32_t index) const noexcept { return (word_at(index) & asked) != 0; }
  void set_asked(std::uint32_t index) noexcept { write(index, word_at(index) | asked); }

  void prefetch(std::uint32_t index) const noexcept { words_.prefetch(index, sizeof(std::uint32_t)); }

  /// Finds the lowest free index, after which `take` cannot fail for it until the next flush. Freed rows lie all over a
  /// large table, so it keeps some steps ahead, and prefetches the first `bytes` of each in `rows`.
  [[nodiscard]] std::uint32_t prepare(const RowPages& rows, std::uint32_t bytes) {
    find_free(rows, bytes);
    const std::uint32_t index = free_[next_ % free_.size()];
    if (index / page_rows >= generations_.size()) add_generations();
    words_.prepare(index);
    return index;
  }
  Row take(std::uint32_t index, std::uint32_t owners) noexcept;

  /// The last that each page has given.
  [[nodiscard]] std::span<const std::uint32_t> generations() const noexcept { return generations_; }
  /// For a snapshot's rows: the next `prepare` and `take` give this one, which must be free.
  void aim_at(Row row);
  /// Follows the last of those.
  void set_generations(std::span<const std::uint32_t> generations);

  void release(std::uint32_t index) noexcept {
    write(index, 0);
    words_.leave(index);
    --size_;
    if (generations_[index / page_rows] == last_generation) return;
    taken_.reset(index);
    next_ = found_ = 0;
    none_free_below_ = std::min(none_free_below_, index);
  }

 private:
  void find_free(const RowPages& rows, std::uint32_t bytes) noexcept;
  void add_generations();
  void retire_page(std::uint32_t page) noexcept;

  [[nodiscard]] std::uint32_t word_at(std::uint32_t index) const noexcept {
    const Page* page = words_.mirror.find_page(index / page_rows);
    return page != nullptr ? reinterpret_cast<const std::uint32_t*>(page->data)[index % page_rows] : 0;
  }

  void write(std::uint32_t index, std::uint32_t word) noexcept {
    Page& page = *words_.mirror.find_page(index / page_rows);
    reinterpret_cast<std::uint32_t*>(page.data)[index % page_rows] = word;
    words_.mirror.mark(page, index % page_rows, 1);
  }

  RowPages words_;
  BitSet taken_;                            // Or on a page that is worn out.
  std::vector<std::uint32_t> generations_;  // The last that each page gave.
  std::uint32_t first_generation_;
  std::uint32_t none_free_below_ = 0;
  std::array<std::uint32_t, 8> free_{};  // A ring: from `next_` to `found_`, the lowest free indices.
  std::uint32_t next_ = 0;
  std::uint32_t found_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace throng::detail
