#pragma once

#include <vector>

#include "throng/mirror/row.hpp"

#include "core/memory/id_allocator.hpp"
#include "mirror/mirror.hpp"
#include "mirror/readback/handle_tag.hpp"

namespace throng::detail {

/// Gives a table its `Row` handles and says which are current. It keeps each page's occupancy and generations in the
/// page's trailer, where shaders read them (table.glsl), and it adds and releases the mirror's pages.
///
/// A generation is a count under the table's `HandleTag`, and odd while the row lives; in a new page it is zero.
class RowSlots {
 public:
  /// All that decides which rows live, and which handles come next.
  struct Image {
    struct SavedPage {
      std::uint32_t index = 0;
      std::uint32_t highest = 0;  ///< The even number after the highest count given.
      /// For each index, odd if its row lives and otherwise one less than its next. Empty if none lives.
      std::vector<std::uint32_t> counts{};
    };

    std::uint32_t tag = 0;
    std::uint32_t page_rows = 0;
    std::vector<SavedPage> pages{};  ///< Those that have ever had a row, rising.
  };

  static constexpr std::uint32_t last_count = INT32_MAX - 1;
  static constexpr std::uint32_t trailer_words(std::uint32_t page_rows) { return 2 + page_rows / 32 + page_rows; }

  /// `tag` is `HandleTag::bits`. Counts start above `first_count`, which is even.
  RowSlots(Mirror& mirror, std::uint32_t tag, std::uint32_t first_count = 0);

  [[nodiscard]] const HandleTag& tag() const noexcept { return tag_; }
  [[nodiscard]] std::uint32_t size() const noexcept { return ids_.size(); }
  [[nodiscard]] std::uint64_t removals() const noexcept { return removals_; }
  [[nodiscard]] std::uint32_t slot_of(std::uint32_t index) const noexcept { return ids_.slot_of(index); }
  [[nodiscard]] Page* page_of(std::uint32_t index) const noexcept { return mirror_.find_page(ids_.page_of(index)); }

  /// The row's page if the handle is current, else null.
  [[nodiscard]] Page* find(Row row) const noexcept {
    Page* page = page_of(row.index);
    if (row.generation == first_generation() && row.index / 64 < originals_.size())
      return test_bit(originals_.data(), row.index) ? page : nullptr;
    const bool current = page != nullptr && tag_.matches(row.generation, generations(*page)[slot_of(row.index)]);
    return current && row.generation % 2 == 1 ? page : nullptr;
  }
  /// Null if all the handles are current.
  [[nodiscard]] const Row* first_stale(std::span<const Row> rows) const noexcept;
  /// As `RowSource::locate`.
  bool locate(std::span<const Row> rows, std::uint32_t offset, DeviceAddress* addresses) const noexcept;
  [[nodiscard]] Row row_at(std::uint32_t index) const noexcept;
  /// The page's bits: one for each row, set while it lives.
  [[nodiscard]] std::uint64_t* occupancy(const Page& page) const noexcept {
    return reinterpret_cast<std::uint64_t*>(trailer(page) + 2);
  }

  /// These find free rows and make their pages, so that `take` cannot fail before the next flush.
  std::uint32_t prepare_lowest();
  void prepare_lowest(std::size_t count);
  void prepare_at(std::uint32_t index);
  std::uint32_t prepare_first_fit(std::uint32_t count);

  Row take(std::uint32_t index) noexcept;
  void release(Page& page, std::uint32_t index) noexcept;
  void release_all() noexcept;

  // These are in row_slots_image.cpp.

  [[nodiscard]] Image image() const;
  /// Makes the pages, so that `restore` cannot fail. If that does not follow, `vacate_empty_pages` must.
  void prepare_restore(const Image& saved);
  /// Leaves every row zero and marked, for the caller to fill.
  void restore(const Image& saved) noexcept;
  void vacate_empty_pages() noexcept;

 private:
  /// What is known of a page beyond its trailer. It outlives the page.
  struct History {
    std::uint32_t floor = 0;    ///< Where counts started when the page was last empty.
    std::uint32_t highest = 0;  ///< The even number after the highest count given.
    /// The free stretches at the page's start and end, and its longest, when `gaps_known`.
    std::uint32_t head = 0;
    std::uint32_t tail = 0;
    std::uint32_t longest = 0;
    bool gaps_known = false;
  };

  [[nodiscard]] std::uint32_t* trailer(const Page& page) const noexcept {
    return reinterpret_cast<std::uint32_t*>(page.data) + trailer_at_;
  }
  [[nodiscard]] std::uint32_t* generations(const Page& page) const noexcept { return trailer(page) + generations_at_; }
  [[nodiscard]] std::uint32_t page_rows() const noexcept { return ids_.page_size(); }
  [[nodiscard]] std::uint32_t first_generation() const noexcept { return tag_.bits | 1; }

  History& touch(std::uint32_t page_index);
  Page& resident(std::uint32_t page_index);
  const History& with_gaps(const Page& page) noexcept;
  template <class Visit>
  void for_each_gap(const Page& page, Visit&& visit) const;
  template <class Visit>
  void for_each_overlap(const Image& saved, Visit&& visit) const;
  /// Gives a free index to the row of an odd `count`.
  void occupy(Page& page, std::uint32_t index, const History& history, std::uint32_t count) noexcept {
    ids_.take(index, history, {trailer(page)[0], occupancy(page)});
    if (count == 1 && index / 64 < originals_.size()) originals_[index / 64] |= bit_of(index);
  }
  void note_change(Page& page, std::uint32_t slot) noexcept;

  Mirror& mirror_;
  IdAllocator<History> ids_;
  std::uint32_t trailer_at_;
  std::uint32_t generations_at_;
  std::uint32_t word_units_;  // The mirror's marks in one word.
  HandleTag tag_;
  std::uint32_t first_count_;
  std::uint64_t removals_ = 0;
  /// For the pages up to the first that was never used: a bit for each row that its first occupant still holds. Most
  /// handles are such, and a bit is found in cache where a generation is not.
  std::vector<std::uint64_t> originals_;
  std::vector<DeviceAddress> original_pages_;  // Where each of those pages is, side by side for the same reason.
};

}  // namespace throng::detail
