#include "ecs/column.hpp"

#include <algorithm>

#include "mirror/mirror.hpp"

namespace throng::detail::ecs {

Column::Column(ComponentState& component, std::uint32_t page_rows, std::pmr::memory_resource& memory)
    : component_(&component),
      mirror_(std::make_unique<Mirror>(MirrorOptions{.name = "component " + component.name,
                                                     .row_bytes = component.size,
                                                     .page_rows = page_rows,
                                                     .alignment = std::max(component.alignment, 64u),
                                                     .flush_every_frame = false,
                                                     .memory = &memory})) {}

Column::Column(Column&&) noexcept = default;
Column::~Column() = default;

std::uint64_t Column::cpu_bytes() const noexcept { return mirror_->cpu_bytes(); }

std::byte* Column::provide(std::uint32_t page, std::uint32_t capacity, std::uint32_t live) {
  Page* found = mirror_->find_page(page);
  if (found == nullptr) return mirror_->add_page(page, capacity).data;
  if (found->capacity < capacity) {
    mirror_->grow_page(*found, capacity, [&](std::byte* to, std::byte* from) { component_->relocate(to, from, live); });
  }
  return found->data;
}

void Column::truncate(std::uint32_t page) noexcept {
  while (!mirror_->resident_pages().empty() && mirror_->resident_pages().back() >= page) {
    mirror_->remove_page(*mirror_->find_page(mirror_->resident_pages().back()));
  }
}

void Column::mark(std::uint32_t page, std::uint32_t offset, std::uint32_t bytes) noexcept {
  if (mirror_->attached()) mirror_->mark(*mirror_->find_page(page), offset / 4, bytes / 4);
}

void Column::move_row(Column& to, std::uint32_t to_row, Column& from, std::uint32_t from_row) noexcept {
  Mirror::move_row(*to.mirror_, to_row, *from.mirror_, from_row);
}

}  // namespace throng::detail::ecs
