#include "db/row_slots.hpp"

#include "core/containers.hpp"
#include "core/fail.hpp"

namespace throng::detail {

RowSlots::RowSlots(Mirror& mirror, std::uint32_t tag, std::uint32_t first_count)
    : mirror_(mirror),
      ids_(mirror.page_shift(), last_count),
      trailer_at_(mirror.trailer_at()),
      generations_at_(2 + mirror.page_rows() / 32),
      word_units_(mirror.units_in(4)),
      tag_{.bits = tag, .highest_count = 0},
      first_count_(first_count) {
  mirror_.set_owner_word(1, tag);
}

Row RowSlots::row_at(std::uint32_t index) const noexcept {
  const Page* page = page_of(index);
  const std::uint32_t generation = page != nullptr ? generations(*page)[slot_of(index)] : 0;
  return generation % 2 == 1 ? Row{index, generation} : Row{};
}

const Row* RowSlots::first_stale(std::span<const Row> rows) const noexcept {
  const std::span<const std::uint64_t> originals = originals_;
  const std::uint32_t original = first_generation();
  for (const Row& row : rows) {
    if (row.generation == original && row.index / 64 < originals.size() && test_bit(originals.data(), row.index))
      continue;
    if (find(row) == nullptr) return &row;
  }
  return nullptr;
}

bool RowSlots::locate(std::span<const Row> rows, std::uint32_t offset, DeviceAddress* addresses) const noexcept {
  const std::span<const std::uint64_t> originals = originals_;
  const DeviceAddress* const pages = original_pages_.data();
  const std::size_t stride = mirror_.row_bytes();
  const std::uint32_t original = first_generation();
  bool all = true;
  for (const Row row : rows) {
    const std::size_t within = slot_of(row.index) * stride + offset;
    if (row.generation == original && row.index / 64 < originals.size() && test_bit(originals.data(), row.index))
        [[likely]] {
      *addresses++ = pages[ids_.page_of(row.index)] + within;
    } else {
      const Page* page = find(row);
      *addresses++ = page != nullptr ? page->device.address() + within : 0;
      all = all && page != nullptr;
    }
  }
  return all;
}

RowSlots::History& RowSlots::touch(std::uint32_t page_index) {
  mirror_.check_page_index(page_index);
  return ids_.touch(page_index);
}

Page& RowSlots::resident(std::uint32_t page_index) {
  if (Page* page = mirror_.find_page(page_index)) return *page;
  History& history = touch(page_index);
  const bool original = history.highest == 0 && page_index <= original_pages_.size();
  if (original && page_index == original_pages_.size()) {
    reserve_more(original_pages_);
    originals_.resize(std::size_t{page_index + 1} * (page_rows() / 64));
    original_pages_.push_back(0);
  }
  Page& page = mirror_.add_page(page_index);
  if (original) original_pages_[page_index] = page.device.address();
  history.floor = history.highest = std::max(history.highest, first_count_);
  history.gaps_known = false;
  mirror_.vacate(page);
  return page;
}

std::uint32_t RowSlots::prepare_lowest() {
  return ids_.lowest_free([this](std::uint32_t page_index) { return occupancy(resident(page_index)); });
}

void RowSlots::prepare_lowest(std::size_t count) {
  std::size_t room = 0;
  for (std::uint32_t page_index = ids_.page_of(ids_.search_start()); room < count; ++page_index) {
    page_index = ids_.next_open_page(page_index);
    const Page& page = resident(page_index);
    // Any row can be the one that wears a page out, so a page that is one generation from it is not counted on.
    if (ids_[page_index].highest != last_count - 2) room += page_rows() - trailer(page)[0];
  }
}

void RowSlots::prepare_at(std::uint32_t index) {
  if (row_at(index))
    fail(ErrorCode::invalid_argument, "{}: index {} is taken; remove its row first", mirror_.name(), index);
  if (const History* history = ids_.find(ids_.page_of(index)); history != nullptr && ids_.is_worn_out(*history)) {
    fail(ErrorCode::limit_exceeded,
         "{}: the rows near index {} have been reused 2^30 times, and their generations have run out", mirror_.name(),
         index);
  }
  resident(ids_.page_of(index));
}

/// Calls `visit(first slot, length)` for each stretch of free rows, until it returns true.
template <class Visit>
void RowSlots::for_each_gap(const Page& page, Visit&& visit) const {
  const std::uint64_t* bits = occupancy(page);
  for (std::uint32_t first = find_bit(bits, 0, page_rows(), false); first < page_rows();) {
    const std::uint32_t end = find_bit(bits, first, page_rows(), true);
    if (visit(first, end - first)) return;
    first = find_bit(bits, end, page_rows(), false);
  }
}

const RowSlots::History& RowSlots::with_gaps(const Page& page) noexcept {
  History& history = ids_[page.index];
  if (history.gaps_known) return history;
  history.head = history.tail = history.longest = 0;
  for_each_gap(page, [&](std::uint32_t first, std::uint32_t length) {
    if (first == 0) history.head = length;
    if (first + length == page_rows()) history.tail = length;
    history.longest = std::max(history.longest, length);
    return false;
  });
  history.gaps_known = true;
  return history;
}

std::uint32_t RowSlots::prepare_first_fit(std::uint32_t count) {
  const History absent{.head = page_rows(), .tail = page_rows(), .longest = page_rows()};
  // `first` starts the free stretch that reaches the page being looked at.
  std::uint32_t first = ids_.first_of(ids_.page_of(ids_.search_start()));
  for (std::uint32_t page_index = ids_.page_of(first);; ++page_index) {
    if (const std::uint32_t open = ids_.next_open_page(page_index); open != page_index) {
      page_index = open;
      first = ids_.first_of(open);
    }
    mirror_.check_page_index(page_index);
    const Page* page = mirror_.find_page(page_index);
    const History& gaps = page != nullptr ? with_gaps(*page) : absent;
    const std::uint32_t start = ids_.first_of(page_index);
    if (start + gaps.head - first >= count) break;
    if (gaps.longest >= count) {
      for_each_gap(*page, [&](std::uint32_t slot, std::uint32_t length) {
        first = start + slot;
        return length >= count;
      });
      break;
    }
    if (gaps.tail < page_rows()) first = start + page_rows() - gaps.tail;
  }
  for (std::uint32_t page_index = ids_.page_of(first); page_index <= ids_.page_of(first + count - 1); ++page_index) {
    resident(page_index);
  }
  return first;
}

Row RowSlots::take(std::uint32_t index) noexcept {
  Page& page = *page_of(index);
  const std::uint32_t slot = slot_of(index);
  History& history = ids_[page.index];
  std::uint32_t& generation = generations(page)[slot];
  const std::uint32_t count = std::max(generation != 0 ? generation ^ tag_.bits : 0, history.floor) + 1;
  generation = count ^ tag_.bits;
  history.highest = std::max(history.highest, count + 1);
  tag_.highest_count = std::max(tag_.highest_count, static_cast<std::int32_t>(count));
  history.gaps_known = false;
  occupy(page, index, history, count);
  page.vacant = false;
  note_change(page, slot);
  return {index, generation};
}

void RowSlots::release(Page& page, std::uint32_t index) noexcept {
  const std::uint32_t slot = slot_of(index);
  History& history = ids_[page.index];
  std::uint32_t& generation = generations(page)[slot];
  generation = ((generation ^ tag_.bits) + 1) ^ tag_.bits;
  history.gaps_known = false;

  ids_.release(index, history, {trailer(page)[0], occupancy(page)});
  if (index / 64 < originals_.size()) originals_[index / 64] &= ~bit_of(index);
  // The page stays until the next flush, so that a row that comes and goes does not make and free it each time.
  // Its counts go on as a new page's would, so handles do not depend on when that flush comes.
  if (trailer(page)[0] == 0) {
    history.floor = history.highest;
    mirror_.vacate(page);
  }
  ++removals_;
  note_change(page, slot);
}

void RowSlots::release_all() noexcept {
  ids_.release_all(mirror_.resident_pages());
  while (!mirror_.resident_pages().empty()) mirror_.remove_page(*mirror_.find_page(mirror_.resident_pages().back()));
  std::ranges::fill(originals_, 0);
  ++removals_;
  mirror_.set_owner_word(0, 0);
}

void RowSlots::note_change(Page& page, std::uint32_t slot) noexcept {
  const std::uint32_t units = word_units_;
  mirror_.mark(page, trailer_at_ * units, units);
  mirror_.mark(page, (trailer_at_ + 2 + slot / 32) * units, units);
  mirror_.mark(page, (trailer_at_ + generations_at_ + slot) * units, units);
  mirror_.set_owner_word(0, size());
}

}  // namespace throng::detail
