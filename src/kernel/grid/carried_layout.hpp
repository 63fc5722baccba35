#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "throng/kernel/detail/carried.hpp"

namespace throng::detail::grid {

/// One allocation is sure to hold this many.
constexpr std::uint64_t max_carried_bytes = 1 << 30;

/// Says where in one entity's record a grid keeps each of the components that it carries.
struct CarriedLayout {
  struct Slot {
    std::uint32_t size;  ///< The component's.
    std::uint32_t offset;
  };

  template <class Components, class SizeOf = std::identity>
  [[nodiscard]] static CarriedLayout of(const Components& components, SizeOf size_of = {}) {
    CarriedLayout layout;
    RecordPacker record;
    for (const auto& component : components) {
      const std::uint32_t size = std::invoke(size_of, component);
      layout.slots.push_back({size, record.add(size)});
    }
    layout.stride = record.stride();
    return layout;
  }

  std::vector<Slot> slots;
  std::uint32_t stride = 0;
};

}  // namespace throng::detail::grid
