#pragma once

#include <memory>
#include <memory_resource>

#include "throng/gpu/use.hpp"

#include "ecs/component_state.hpp"

namespace throng {
class Context;
}

namespace throng::detail {
class Download;
class Mirror;
struct Page;
}  // namespace throng::detail

namespace throng::detail::ecs {

/// Some rows of one page.
struct PageRows {
  std::uint32_t page = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// One component's values in one archetype, or one resource: a mirror with a page for each chunk. Dispatches write
/// some chunks and not others, so it is the cells that know where the device is ahead, and not the mirror.
class Column {
 public:
  Column(ComponentState& component, std::uint32_t page_rows, std::pmr::memory_resource& memory);
  Column(Column&&) noexcept;
  ~Column();

  [[nodiscard]] ComponentState& component() const noexcept { return *component_; }
  [[nodiscard]] std::uint64_t cpu_bytes() const noexcept;
  [[nodiscard]] std::uint64_t device_bytes() const noexcept;
  /// The device memory that it lacks for `pages` pages in all. None unless it is attached.
  [[nodiscard]] std::uint64_t device_bytes_to_reach(std::size_t pages) const noexcept;

  /// Makes the page exist with room for `capacity` rows, keeping its first `live`, and returns where they now are.
  std::byte* provide(std::uint32_t page, std::uint32_t capacity, std::uint32_t live);
  /// Releases the pages from `page` on.
  void truncate(std::uint32_t page) noexcept;

  /// Gives it pages on the device, and marks its first `rows`. What it uploads is added to `uploaded_bytes`.
  void attach(Context& context, std::uint32_t rows, std::uint64_t& uploaded_bytes);
  void detach() noexcept;
  [[nodiscard]] bool attached() const noexcept { return resource_ != nullptr; }

  /// Null unless the column is attached. A page stays where it is until it is released.
  [[nodiscard]] Page* attached_page(std::uint32_t index) const noexcept;

  /// Says that the CPU writes `bytes` bytes from `offset` in the page.
  void mark(std::uint32_t page, std::uint32_t offset, std::uint32_t bytes) noexcept {
    if (attached()) mark_attached(page, offset, bytes);
  }

  // The rest is for columns that are attached.
  [[nodiscard]] Use use(Access access) const noexcept { return {resource_, access}; }
  [[nodiscard]] DeviceAddress address(std::uint32_t page) const noexcept;
  /// Starts loading what a move to the page will need.
  void foresee(std::uint32_t page) const noexcept;
  [[nodiscard]] bool has_marks(std::uint32_t page) const noexcept;
  [[nodiscard]] bool all_marked(PageRows rows) noexcept;
  /// Rises whenever the page's marks are uploaded.
  [[nodiscard]] std::uint64_t flushes(std::uint32_t page) const noexcept;

  [[nodiscard]] Mirror& mirror() const noexcept { return *mirror_; }
  /// As for a mirror.
  void ask(Download& download, PageRows rows, bool scattered) const;
  void take(const Download& download, std::uint64_t offset, PageRows rows) noexcept;

  std::uint32_t pages_ahead = 0;
  bool lost = false;  ///< Pages were ahead when the device failed.

 private:
  void mark_attached(std::uint32_t page, std::uint32_t offset, std::uint32_t bytes) noexcept;

  ComponentState* component_;
  std::unique_ptr<Mirror> mirror_;
  detail::Resource* resource_ = nullptr;
};

}  // namespace throng::detail::ecs
