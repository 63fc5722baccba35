#pragma once

#include "ecs/storage/entity_table.hpp"
#include "mirror/mirror.hpp"

namespace throng::detail::ecs {

/// The entity table's copy on the device, through which slots.glsl finds an entity's row. It is a mirror that borrows
/// the table's own memory as its CPU side.
class DeviceSlots {
 public:
  /// What it uploads is added to `uploaded_bytes`.
  DeviceSlots(Context& context, EntityTable& table, std::uint64_t& uploaded_bytes);

  /// Catches up with the table's growth, which must not go on before the command is recorded.
  [[nodiscard]] Use use();
  [[nodiscard]] DeviceAddress address() const noexcept { return mirror_.address(); }
  /// For a slot whose place has changed. One that is not placed reads as nowhere, whatever its generation.
  void mark(std::uint32_t index) noexcept;

 private:
  EntityTable& table_;
  Mirror mirror_;
  const Slot* borrowed_ = nullptr;
};

}  // namespace throng::detail::ecs
