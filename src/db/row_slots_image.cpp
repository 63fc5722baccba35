// How a table's slots go into a snapshot and come back, perhaps to pages of another size.

#include <algorithm>
#include <cstring>
#include <span>

#include "db/row_slots.hpp"

namespace throng::detail {

RowSlots::Image RowSlots::image() const {
  Image saved{.tag = tag_.bits, .page_rows = page_rows()};
  for (std::uint32_t index = 0; index < ids_.page_end(); ++index) {
    const History* history = ids_.find(index);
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
    touch(ids_.page_of(first));
    // Not vacant, so that it lasts through a flush.
    if (std::ranges::any_of(counts, [](std::uint32_t count) { return count % 2 == 1; }))
      resident(ids_.page_of(first)).vacant = false;
  });
}

void RowSlots::vacate_empty_pages() noexcept {
  for (const std::uint32_t index : mirror_.resident_pages()) {
    Page& page = *mirror_.find_page(index);
    if (trailer(page)[0] != 0) continue;
    ids_[index].floor = ids_[index].highest;
    mirror_.vacate(page);
  }
}

void RowSlots::restore(const Image& saved) noexcept {
  const std::uint32_t page_words = trailer_at_ + trailer_words(page_rows());
  for (const std::uint32_t index : mirror_.resident_pages()) {
    Page& page = *mirror_.find_page(index);
    std::memset(page.data, 0, std::size_t{page_words} * 4);
    mirror_.mark_bytes(page, 0, page_words * 4);
    mirror_.overrule(page);
    if (index < original_pages_.size()) original_pages_[index] = page.device.address();
  }
  ids_.reset();
  std::ranges::fill(originals_, 0);
  tag_.bits = saved.tag;
  ++removals_;

  for_each_overlap(saved, [this](const Image::SavedPage& from, std::uint32_t first, std::uint32_t rows,
                                 std::span<const std::uint32_t> counts) {
    History& history = ids_[ids_.page_of(first)];
    history.highest = std::max(history.highest, from.highest);
    tag_.highest_count = std::max(tag_.highest_count, static_cast<std::int32_t>(from.highest));
    ids_.close_if_worn_out(ids_.page_of(first));
    Page* page = page_of(first);
    for (std::uint32_t i = 0; page != nullptr && i < rows; ++i) {
      const std::uint32_t count = counts.empty() ? from.highest : counts[i];
      generations(*page)[slot_of(first + i)] = count != 0 ? count ^ tag_.bits : 0;
      if (count % 2 == 1) occupy(*page, first + i, history, count);
    }
  });
  vacate_empty_pages();
  mirror_.set_owner_word(0, size());
  mirror_.set_owner_word(1, tag_.bits);
}

}  // namespace throng::detail
