#include "ecs/storage/device_slots.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::uint32_t slot_words = sizeof(Slot) / 4;

MirrorOptions borrowing(std::string name, std::uint32_t row_bytes) {
  return {.name = std::move(name),
          .row_bytes = row_bytes,
          .page_rows = DeviceSlots::page_rows,
          .borrowed = true,
          .flush_every_frame = false};
}

/// Points those of the mirror's pages that the array reaches at it.
void borrow(Mirror& mirror, void* array, std::size_t rows) noexcept {
  for (const std::uint32_t page : mirror.resident_pages()) {
    const std::size_t first = std::size_t{page} * DeviceSlots::page_rows;
    if (first < rows) mirror.find_page(page)->data = static_cast<std::byte*>(array) + first * mirror.row_bytes();
  }
}

void add_pages(Mirror& mirror, std::uint64_t rows) {
  while (mirror.resident_pages().size() * DeviceSlots::page_rows < rows)
    mirror.add_page(static_cast<std::uint32_t>(mirror.resident_pages().size()));
}

}  // namespace

DeviceSlots::DeviceSlots(Context& context, EntityTable& table, std::uint64_t& uploaded_bytes)
    : context_(context),
      table_(table),
      slots_(context, borrowing("the entity table", sizeof(Slot))),
      free_(borrowing("the entity table's free list", 4)) {
  slots_.uploaded_bytes = free_.uploaded_bytes = &uploaded_bytes;
}

Use DeviceSlots::use() {
  const std::size_t used = table_.used().size();
  for (std::size_t first = slots_.resident_pages().size() * page_rows; first < used; first += page_rows) {
    borrowed_ = {};
    const auto slots = static_cast<std::uint32_t>(std::min<std::size_t>(used - first, page_rows));
    slots_.mark(slots_.add_page(static_cast<std::uint32_t>(first / page_rows)), 0, slots * slot_words);
  }
  if (table_.capacity() != 0 && (borrowed_.data() != table_.data() || borrowed_.size() != table_.capacity())) {
    borrowed_ = {table_.data(), table_.capacity()};
    borrow(slots_, &table_[0], table_.capacity());
  }
  return slots_.use(Access::read);
}

void DeviceSlots::mark(std::uint32_t index) noexcept {
  if (Page* page = slots_.find_page(index / page_rows)) slots_.mark(*page, index % page_rows * slot_words, slot_words);
}

void DeviceSlots::lend(std::uint64_t count) {
  (void)use();
  if (slots_.resident_pages().size() * page_rows < count) borrowed_ = {};
  add_pages(slots_, count);
  if (!free_.attached()) table_.lowest_free = 0;
  free_.attach(context_);
  add_pages(free_, count);

  const std::size_t end = table_.free_list().size();
  if (table_.lowest_free < end || free_.use(Access::read).resource->needs_flush)
    borrow(free_, table_.free_data(), table_.capacity());
  for (std::size_t& at = table_.lowest_free; at < end;) {
    const auto first = static_cast<std::uint32_t>(at % page_rows);
    const auto words = static_cast<std::uint32_t>(std::min<std::size_t>(end - at, page_rows - first));
    free_.mark(*free_.find_page(static_cast<std::uint32_t>(at / page_rows)), first, words);
    at += words;
  }
}

std::uint64_t DeviceSlots::bytes_to_lend(std::uint64_t count) const noexcept {
  const std::uint64_t pages = divide_up(count, page_rows);
  return slots_.device_bytes_to_reach(pages) + free_.device_bytes_to_reach(pages);
}

}  // namespace throng::detail::ecs
