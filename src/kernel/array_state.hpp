#pragma once

#include <vector>

#include "throng/kernel/array.hpp"

#include "ecs/world_state.hpp"
#include "mirror/mirror.hpp"

namespace throng::detail::kernel {

/// Brings the pages on which the device is ahead back to the CPU, as a counted wait. If the device is lost, the
/// CPU's copies stand.
void fetch_pages(ecs::WorldState& world, Mirror& mirror, std::span<const std::uint32_t> pages, std::string_view who);
/// Says that the CPU has written the first `rows` rows of the mirror, or those of them that are resident.
void mark_rows(Mirror& mirror, std::uint32_t rows) noexcept;

/// A mirror whose pages are all resident. It is on the CPU alone until a kernel on the GPU takes it.
struct ArrayState {
  ArrayState(ecs::WorldState& owner, std::string_view name, std::uint32_t count, std::uint32_t element_bytes);

  /// Writes whole words from `offset` in an element on, across elements and pages.
  void write(std::uint32_t index, std::uint32_t offset, std::span<const std::byte> bytes) noexcept;

  ecs::WorldState& world;
  std::uint32_t size;
  Mirror mirror;
  std::vector<std::byte*> pages;
};

}  // namespace throng::detail::kernel
