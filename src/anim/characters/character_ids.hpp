#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "throng/mirror/row.hpp"

#include "anim/characters/row_pages.hpp"
#include "core/memory/id_allocator.hpp"

namespace throng::detail {

/// Gives the characters of one rig their rows and generations, and tells both processors which rows live.
///
/// A row has one word: its generation below its flags, or zero. A table's trailer takes three words in three cache
/// lines, and a spawn would have to read one of them, which is most of the cost of churn. So generations here are
/// counted by page, not by row.
class CharacterIds {
 public:
  static constexpr std::uint32_t page_shift = 12;
  static constexpr std::uint32_t page_rows = 1U << page_shift;
  static constexpr std::uint32_t owners_shift = 30;
  static constexpr std::uint32_t asked = 1U << 29;  ///< `tg_asked`.
  static constexpr std::uint32_t last_generation = asked - 1;

  /// Generations start above `first_generation`.
  CharacterIds(Context& context, std::string name, std::uint32_t first_generation = 0);

  [[nodiscard]] Mirror& mirror() noexcept { return words_.mirror; }
  [[nodiscard]] std::uint32_t size() const noexcept { return ids_.size(); }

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
    if (index / page_rows >= ids_.page_end()) add_page();
    words_.prepare(index);
    return index;
  }
  Row take(std::uint32_t index, std::uint32_t owners) noexcept;

  /// The last that each page has given.
  [[nodiscard]] std::vector<std::uint32_t> generations() const;
  /// For a snapshot's rows: the next `prepare` and `take` give this one, which must be free.
  void aim_at(Row row);
  /// Follows the last of those.
  void set_generations(std::span<const std::uint32_t> generations);

  void release(std::uint32_t index) noexcept {
    write(index, 0);
    words_.leave(index);
    PageState& page = ids_[index / page_rows];
    ids_.release(index, page, {page.count, page.taken.data()});
    next_ = found_ = 0;
  }

 private:
  struct PageState {
    std::uint32_t highest = 0;  ///< The last generation given.
    std::uint32_t count = 0;
    std::array<std::uint64_t, page_rows / 64> taken{};
  };

  void find_free(const RowPages& rows, std::uint32_t bytes) noexcept;
  void add_page();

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
  IdAllocator<PageState> ids_{page_shift, last_generation};
  std::uint32_t first_generation_;
  std::array<std::uint32_t, 8> free_{};  // A ring: from `next_` to `found_`, the lowest free indices.
  std::uint32_t next_ = 0;
  std::uint32_t found_ = 0;
};

}  // namespace throng::detail
