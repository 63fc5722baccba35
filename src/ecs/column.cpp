#include "ecs/column.hpp"

#include <algorithm>

#include "core/platform.hpp"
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
std::uint64_t Column::device_bytes() const noexcept { return mirror_->device_bytes(); }

std::uint64_t Column::device_bytes_to_reach(std::size_t pages) const noexcept {
  return attached() ? mirror_->device_bytes_to_reach(pages) : 0;
}

std::byte* Column::provide(std::uint32_t page, std::uint32_t capacity, std::uint32_t live) {
  Page* found = mirror_->find_page(page);
  if (found == nullptr) return mirror_->add_page(page, capacity).data;
  if (found->capacity < capacity) {
    mirror_->grow_page(*found, capacity, [&](std::byte* to, std::byte* from) { component_->relocate(to, from, live); });
  }
  return found->data;
}

Page* Column::attached_page(std::uint32_t index) const noexcept {
  return attached() ? mirror_->find_page(index) : nullptr;
}

void Column::truncate(std::uint32_t page) noexcept {
  while (!mirror_->resident_pages().empty() && mirror_->resident_pages().back() >= page) {
    mirror_->remove_page(*mirror_->find_page(mirror_->resident_pages().back()));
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

void Column::mark_attached(std::uint32_t page, std::uint32_t offset, std::uint32_t bytes) noexcept {
  mirror_->mark(*mirror_->find_page(page), offset / 4, bytes / 4);
}

DeviceAddress Column::address(std::uint32_t page) const noexcept { return mirror_->find_page(page)->device.address(); }

void Column::foresee(std::uint32_t page) const noexcept {
  const Page* found = mirror_->find_page(page);
  platform::prefetch(found);
  platform::prefetch(&found->synced);
}

bool Column::has_marks(std::uint32_t page) const noexcept { return mirror_->find_page(page)->dirty.touched(); }

bool Column::all_marked(PageRows rows) noexcept {
  return mirror_->all_marked(*mirror_->find_page(rows.page), rows.first, rows.count);
}

std::uint64_t Column::flushes(std::uint32_t page) const noexcept { return mirror_->find_page(page)->flushes; }

void Column::ask(Download& download, PageRows rows, bool scattered) const {
  mirror_->ask(download, *mirror_->find_page(rows.page), rows.first, rows.count, scattered);
}

void Column::take(const Download& download, std::uint64_t offset, PageRows rows) noexcept {
  mirror_->take(download, offset, *mirror_->find_page(rows.page), rows.first, rows.count);
}

}  // namespace throng::detail::ecs
