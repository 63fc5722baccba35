#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

// The interpreter runs each instruction for a group of rows, which are its lanes. A register holds one value for each
// lane, one after another.
namespace throng::detail::kernel {

constexpr std::uint32_t lane_count = 64;

/// A bit for each lane.
using LaneMask = std::uint64_t;
constexpr LaneMask all_lanes = UINT64_MAX;

/// The size of a register of 32-bit values. One of 64-bit values or of pointers takes twice that.
constexpr std::uint32_t register_bytes = lane_count * 4;

/// A `bool` is held as a word with all bits set or none.
template <class T>
[[nodiscard]] T get_lane(const std::byte* values, std::size_t lane) noexcept {
  if constexpr (std::is_same_v<T, bool>) {
    return get_lane<std::uint32_t>(values, lane) != 0;
  } else {
    T value;
    std::memcpy(&value, values + lane * sizeof(T), sizeof(T));
    return value;
  }
}

template <class T>
void set_lane(std::byte* values, std::size_t lane, T value) noexcept {
  if constexpr (std::is_same_v<T, bool>) {
    set_lane(values, lane, value ? UINT32_MAX : 0u);
  } else {
    std::memcpy(values + lane * sizeof(T), &value, sizeof(T));
  }
}

/// An address as a register holds it, whatever the size of a pointer.
[[nodiscard]] inline std::uint64_t address_bits(const void* address) noexcept {
  return reinterpret_cast<std::uintptr_t>(address);
}

}  // namespace throng::detail::kernel
