#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "throng/ecs/component_type.hpp"
#include "throng/ecs/entity.hpp"

namespace throng::detail::ecs {

/// A place is a chunk's number and a row in it. No chunk has the number zero, so that place is nowhere.
constexpr std::uint32_t place_row_bits = 12;
constexpr std::uint32_t max_chunk_rows = 1u << place_row_bits;
constexpr std::uint32_t nowhere = 0;
constexpr std::uint32_t chunk_of(std::uint32_t place) noexcept { return place >> place_row_bits; }
constexpr std::uint32_t row_of(std::uint32_t place) noexcept { return place & (max_chunk_rows - 1); }

/// One entity index's entry in the entity table.
struct Slot {
  std::uint32_t generation = 0;
  std::uint32_t place = nowhere;
};

/// For each chunk's number, where one component's values can be read at once, or null.
using Addresses = const std::byte* const*;

/// The part of a world that inline code reads, to get from an entity to a value with no call.
struct Locator {
  /// The addresses of one C++ type's values, cached by the top bits of its fingerprint.
  struct Known {
    std::uint64_t key = 0;
    Addresses addresses = nullptr;
  };
  static constexpr std::size_t known_count = 256;
  static constexpr std::size_t known_at(std::uint64_t key) noexcept { return key >> 56; }

  [[nodiscard]] std::uint32_t place_of(Entity entity) const noexcept {
    if (entity.index >= slot_count || slots[entity.index].generation != entity.generation) [[unlikely]] {
      return nowhere;
    }
    return slots[entity.index].place;
  }

  template <class T>
  [[nodiscard]] const T* find(Addresses addresses, Entity entity) const noexcept {
    const std::uint32_t place = place_of(entity);
    const T* values = reinterpret_cast<const T*>(addresses[chunk_of(place)]);
    return values != nullptr ? values + row_of(place) : nullptr;
  }

  /// Null says only that the compiled core must be asked.
  template <class T>
  [[nodiscard]] const T* find(const ComponentType& type, Entity entity) const noexcept {
    const Known& entry = known[known_at(type.fingerprint)];
    return entry.key == type.key() ? find<T>(entry.addresses, entity) : nullptr;
  }

  const Slot* slots = nullptr;
  std::size_t slot_count = 0;
  /// The device has spawned, moved or destroyed entities since the CPU last asked. `slot_count` is zero meanwhile, so
  /// that every search ends in the compiled core.
  bool rows_ahead = false;
  std::array<Known, known_count> known{};
};

/// Throws that the entity is gone, or that it lacks the component.
[[noreturn]] void raise_missing(const Locator& locator, Entity entity, std::string_view component);

}  // namespace throng::detail::ecs
