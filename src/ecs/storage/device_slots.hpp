#pragma once

#include "ecs/storage/entity_table.hpp"
#include "mirror/mirror.hpp"

namespace throng::detail::ecs {

/// The entity table's copy on the device, through which slots.glsl finds an entity's row. Its mirrors borrow the
/// table's own memory as their CPU side. The free list is there only once the device has spawned or destroyed entities.
class DeviceSlots {
 public:
  /// The entries in a page of either array, as in slots.glsl.
  static constexpr std::uint32_t page_rows = 1u << 16;

  /// What it uploads is added to `uploaded_bytes`.
  DeviceSlots(Context& context, EntityTable& table, std::uint64_t& uploaded_bytes);

  /// Catches up with the table's growth, which must not go on before the command is recorded.
  [[nodiscard]] Use use();
  [[nodiscard]] DeviceAddress address() const noexcept { return slots_.address(); }
  /// For a slot that has changed.
  void mark(std::uint32_t index) noexcept;

  /// Gives both arrays room for `count` entities on the device, and marks what has changed in the free list. The table
  /// must not change before their uses are flushed.
  void lend(std::uint64_t count);
  /// The device memory that this would take.
  [[nodiscard]] std::uint64_t bytes_to_lend(std::uint64_t count) const noexcept;
  [[nodiscard]] Mirror& slots() noexcept { return slots_; }
  [[nodiscard]] Mirror& free_list() noexcept { return free_; }

 private:
  Context& context_;
  EntityTable& table_;
  Mirror slots_;
  Mirror free_;
  std::span<const Slot> borrowed_;
};

}  // namespace throng::detail::ecs
