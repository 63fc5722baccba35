#include "ecs/storage/column.hpp"

#include <algorithm>

namespace throng::detail::ecs {

Column::Column(ComponentState& component, std::uint32_t page_rows, std::pmr::memory_resource& memory)
    : component_(&component),
      mirror_(
          std::make_unique<Mirror>(MirrorOptions{.name = "component " + component.name,
                                                 .row_bytes = component.size,
                                                 .page_rows = page_rows,
                                                 .alignment = std::max(component.alignment, 64u),
                                                 .bytewise = component.schema && component.schema->has_narrow_numbers(),
                                                 .flush_every_frame = false,
                                                 .memory = &memory})) {}

std::byte* Column::provide(std::uint32_t index, std::uint32_t capacity, std::uint32_t live) {
  Page* found = mirror_->find_page(index);
  if (found == nullptr) return mirror_->add_page(index, capacity).data;
  if (found->capacity < capacity) {
    mirror_->grow_page(*found, capacity, [&](std::byte* to, std::byte* from) { component_->relocate(to, from, live); });
  }
  return found->data;
}

void Column::truncate(std::uint32_t index) noexcept {
  while (!mirror_->resident_pages().empty() && mirror_->resident_pages().back() >= index) {
    mirror_->remove_page(page(mirror_->resident_pages().back()));
  }
}

void Column::attach(Context& context, std::uint32_t rows, std::uint64_t& uploaded_bytes) {
  mirror_->attach(context);
  mirror_->uploaded_bytes = &uploaded_bytes;
  resource_ = mirror_->use(Access::read).resource;
  for (std::uint32_t first = 0; first < rows; first += mirror_->page_rows()) {
    mark(first >> mirror_->page_shift(), 0, std::min(rows - first, mirror_->page_rows()) * component_->size);
  }
}

void Column::detach() noexcept {
  mirror_->detach();
  resource_ = nullptr;
}

}  // namespace throng::detail::ecs
