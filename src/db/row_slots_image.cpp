// How a table's slots go into a snapshot and come back, perhaps to pages of another size.

#include <algorithm>
#include <cstring>
#include <span>

#include "db/row_slots.hpp"

namespace throng::detail {

RowSlots::Image RowSlots::image() const {
  Image saved{.tag = tag_.bits, .page_rows = page_rows()};
  for (std::uint32_t index = 0; index < page_end_; ++index) {
    const History* history = histories_.find(index);
    if (history == nullptr || history->highest == 0) continue;
    saved.pages.push_back({index, history->highest});
    const Page* page = mirror_.find_page(index);
    if (page == nullptr || trailer(*page)[0] == 0) continue;
    std::vector<std::uint32_t>& counts = saved.pages.back().counts;
    counts.reserve(page_rows());
    for (const std::uint32_t generation : std::span(generations(*page), page_rows())) {
      counts.push_back(std::max(generation != 0 ? generation ^ tag_.bits : 0, history->floor));
    }
  }
  return saved;
}

/// Calls `visit(saved page, first index, rows, their counts if any)` for each stretch that lies in one page of each.
template <class Visit>
void RowSlots::for_each_overlap(const Image& saved, Visit&& visit) const {
  const std::uint32_t step = std::min(saved.page_rows, page_rows());
  for (const Image::SavedPage& page : saved.pages) {
    for (std::uint32_t offset = 0; offset < saved.page_rows; offset += step) {
      const std::uint32_t first = page.index * saved.page_rows + offset;
      visit(page, first, step,
            page.counts.empty() ? std::span<const std::uint32_t>() : std::span(page.counts).subspan(offset, step));
    }
  }
}

void RowSlots::prepare_restore(const Image& saved) {
  for_each_overlap(saved, [this](const Image::SavedPage& /*page*/, std::uint32_t first, std::uint32_t /*rows*/,
                                 std::span<const std::uint32_t> counts) {
    touch(first >> shift_);
    // Not vacant, so that it lasts through a flush.
    if (std::ranges::any_of(counts, [](std::uint32_t count) { return count % 2 == 1; }))
      resident(first >> shift_).vacant = false;
  });
}

void RowSlots::vacate_empty_pages() noexcept {
  for (const std::uint32_t index : mirror_.resident_pages()) {
    Page& page = *mirror_.find_page(index);
    if (trailer(page)[0] != 0) continue;
    histories_[index].floor = histories_[index].highest;
    mirror_.vacate(page);
  }
}

void RowSlots::restore(const Image& saved) noexcept {
  const std::uint32_t page_words = trailer_at_ + trailer_words(page_rows());
  for (const std::uint32_t index : mirror_.resident_pages()) {
    Page& page = *mirror_.find_page(index);
    std::memset(page.data, 0, std::size_t{page_words} * 4);
    mirror_.mark(page, 0, page_words);
    mirror_.overrule(page);
    if (index < original_pages_.size()) original_pages_[index] = page.device.address();
  }
  for (std::uint32_t index = 0; index < page_end_; ++index) {
    if (histories_.find(index) != nullptr) histories_[index] = {};
    closed_pages_.reset(index);
  }
  std::ranges::fill(originals_, 0);
  tag_.bits = saved.tag;
  size_ = none_free_below_ = 0;
  ++removals_;

  for_each_overlap(saved, [this](const Image::SavedPage& from, std::uint32_t first, std::uint32_t rows,
                                 std::span<const std::uint32_t> counts) {
    History& history = histories_[first >> shift_];
    history.highest = std::max(history.highest, from.highest);
    tag_.highest_count = std::max(tag_.highest_count, static_cast<std::int32_t>(from.highest));
    Page* page = page_of(first);
    for (std::uint32_t i = 0; page != nullptr && i < rows; ++i)
      restore_slot(*page, first + i, counts.empty() ? from.highest : counts[i]);
    if (history.worn_out() || (page != nullptr && trailer(*page)[0] == page_rows())) closed_pages_.set(first >> shift_);
  });
  vacate_empty_pages();
  mirror_.set_owner_word(0, size_);
  mirror_.set_owner_word(1, tag_.bits);
}

void RowSlots::restore_slot(Page& page, std::uint32_t index, std::uint32_t count) noexcept {
  const std::uint32_t slot = slot_of(index);
  generations(page)[slot] = count != 0 ? count ^ tag_.bits : 0;
  if (count % 2 == 0) return;
  occupancy(page)[slot / 64] |= bit_of(slot);
  if (count == 1 && index / 64 < originals_.size()) originals_[index / 64] |= bit_of(index);
  ++trailer(page)[0];
  ++size_;
}

}  // namespace throng::detail
