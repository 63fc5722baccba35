#pragma once

#include <memory>
#include <memory_resource>

#include "ecs/components/component_state.hpp"
#include "mirror/mirror.hpp"

namespace throng::detail::ecs {

/// Owns the memory of one component's values in one archetype, or of one resource: a mirror with a page for each chunk.
/// It is on the CPU alone until it is attached. Its cells, and not its mirror, say where the device is ahead.
class Column {
 public:
  Column(ComponentState& component, std::uint32_t page_rows, std::pmr::memory_resource& memory);

  [[nodiscard]] ComponentState& component() const noexcept { return *component_; }
  [[nodiscard]] Mirror& mirror() const noexcept { return *mirror_; }
  /// For a page that exists. It stays where it is until it is released.
  [[nodiscard]] Page& page(std::uint32_t index) const noexcept { return *mirror_->find_page(index); }

  /// Makes the page exist with room for `capacity` rows, keeping its first `live`, and returns where they now are.
  std::byte* provide(std::uint32_t index, std::uint32_t capacity, std::uint32_t live);
  /// Releases the pages from `index` on.
  void truncate(std::uint32_t index) noexcept;

  /// Gives it pages on the device, and marks its first `rows`. What it uploads is added to `uploaded_bytes`.
  void attach(Context& context, std::uint32_t rows, std::uint64_t& uploaded_bytes);
  void detach() noexcept;
  [[nodiscard]] bool attached() const noexcept { return resource_ != nullptr; }

  /// Null unless the column is attached.
  [[nodiscard]] Page* attached_page(std::uint32_t index) const noexcept { return attached() ? &page(index) : nullptr; }
  /// Says that the CPU writes `bytes` bytes from `offset` in the page.
  void mark(std::uint32_t index, std::uint32_t offset, std::uint32_t bytes) noexcept {
    if (attached()) mirror_->mark_bytes(page(index), offset, bytes);
  }
  /// Whether the page has changes to upload.
  [[nodiscard]] bool has_marks(std::uint32_t index) const noexcept { return page(index).dirty.touched(); }

  // For a column that is attached.
  [[nodiscard]] Use use(Access access) const noexcept { return {resource_, access}; }
  [[nodiscard]] DeviceAddress address(std::uint32_t index) const noexcept { return page(index).device.address(); }

  std::uint32_t pages_ahead = 0;
  bool lost = false;  ///< Pages were ahead when the device failed.

 private:
  ComponentState* component_;
  std::unique_ptr<Mirror> mirror_;
  detail::Resource* resource_ = nullptr;
};

}  // namespace throng::detail::ecs
