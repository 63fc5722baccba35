#include "ecs/storage/device_slots.hpp"

namespace throng::detail::ecs {
namespace {

/// As in slots.glsl.
constexpr std::uint32_t slot_page_shift = 16;
constexpr std::uint32_t page_slots = 1u << slot_page_shift;
constexpr std::uint32_t slot_words = sizeof(Slot) / 4;

}  // namespace

DeviceSlots::DeviceSlots(Context& context, EntityTable& table, std::uint64_t& uploaded_bytes)
    : table_(table),
      mirror_(context, {.name = "the entity table",
                        .row_bytes = sizeof(Slot),
                        .page_rows = page_slots,
                        .borrowed = true,
                        .flush_every_frame = false}) {
  mirror_.uploaded_bytes = &uploaded_bytes;
}

Use DeviceSlots::use() {
  const std::size_t used = table_.used().size();
  for (std::size_t first = mirror_.resident_pages().size() * page_slots; first < used; first += page_slots) {
    borrowed_ = nullptr;
    const auto slots = static_cast<std::uint32_t>(std::min<std::size_t>(used - first, page_slots));
    mirror_.mark(mirror_.add_page(static_cast<std::uint32_t>(first / page_slots)), 0, slots * slot_words);
  }
  if (std::exchange(borrowed_, table_.data()) != table_.data()) {
    for (const std::uint32_t page : mirror_.resident_pages()) {
      mirror_.find_page(page)->data = reinterpret_cast<std::byte*>(&table_[page * page_slots]);
    }
  }
  return mirror_.use(Access::read);
}

void DeviceSlots::mark(std::uint32_t index) noexcept {
  if (Page* page = mirror_.find_page(index / page_slots))
    mirror_.mark(*page, index % page_slots * slot_words, slot_words);
}

}  // namespace throng::detail::ecs
