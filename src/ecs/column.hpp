#pragma once

#include <memory>
#include <memory_resource>

#include "ecs/component_state.hpp"

namespace throng::detail {
class Mirror;
}

namespace throng::detail::ecs {

/// One component's values in one archetype, or one resource: a mirror with a page for each chunk. This is the only
/// part of the ECS that speaks to a mirror.
class Column {
 public:
  Column(ComponentState& component, std::uint32_t page_rows, std::pmr::memory_resource& memory);
  Column(Column&&) noexcept;
  ~Column();

  [[nodiscard]] ComponentState& component() const noexcept { return *component_; }
  [[nodiscard]] std::uint64_t cpu_bytes() const noexcept;

  /// Makes the page exist with room for `capacity` rows, keeping its first `live`, and returns where they now are.
  std::byte* provide(std::uint32_t page, std::uint32_t capacity, std::uint32_t live);
  /// Releases the pages from `page` on.
  void truncate(std::uint32_t page) noexcept;

  /// Says that the CPU writes `bytes` bytes from `offset` in the page.
  void mark(std::uint32_t page, std::uint32_t offset, std::uint32_t bytes) noexcept;
  /// Moves a trivial value to a row that holds none.
  static void move_row(Column& to, std::uint32_t to_row, Column& from, std::uint32_t from_row) noexcept;

 private:
  ComponentState* component_;
  std::unique_ptr<Mirror> mirror_;
};

}  // namespace throng::detail::ecs
