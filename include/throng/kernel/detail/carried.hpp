#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

// How a grid lays out the components that it carries: each entity has a record, with a slot for each.
namespace throng::detail::grid {

/// Padded so that a GPU reads a component in as few loads as it can.
constexpr std::uint32_t slot_size(std::uint32_t component_size) noexcept {
  const std::uint32_t unit = component_size <= 8 ? 4 : 16;
  return (component_size + unit - 1) / unit * unit;
}

constexpr std::uint32_t max_slot_alignment = 64;

constexpr std::uint32_t slot_alignment(std::uint32_t component_size) noexcept {
  const std::uint32_t size = slot_size(component_size);
  return std::min(size & (0 - size), max_slot_alignment);
}

template <class T>
struct alignas(slot_alignment(sizeof(T))) CarriedSlot {
  T value;
};

/// Places the slots of a record, one after another.
class RecordPacker {
 public:
  /// Returns the slot's offset.
  constexpr std::uint32_t add(std::uint32_t component_size) noexcept {
    const std::uint32_t alignment = slot_alignment(component_size);
    const std::uint32_t offset = (end_ + alignment - 1) / alignment * alignment;
    end_ = offset + slot_size(component_size);
    alignment_ = std::max(alignment_, alignment);
    return offset;
  }
  [[nodiscard]] constexpr std::uint32_t stride() const noexcept {
    return (end_ + alignment_ - 1) / alignment_ * alignment_;
  }

 private:
  std::uint32_t end_ = 0;
  std::uint32_t alignment_ = 1;
};

template <std::size_t I, class... Carried>
constexpr std::uint32_t slot_offset = [] {
  RecordPacker record;
  return std::array{record.add(sizeof(Carried))...}[I];
}();

}  // namespace throng::detail::grid
