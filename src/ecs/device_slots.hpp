#pragma once

#include <memory>

#include "throng/gpu/use.hpp"

#include "ecs/entity_table.hpp"

namespace throng {
class Context;
}

namespace throng::detail {
class Mirror;
}

namespace throng::detail::ecs {

/// The entity table on the device, as slots.glsl reads it: a mirror whose CPU copy is the table itself.
class DeviceSlots {
 public:
  /// What it uploads is added to `uploaded_bytes`.
  DeviceSlots(Context& context, EntityTable& table, std::uint64_t& uploaded_bytes);
  ~DeviceSlots();

  /// Catches up with the table's growth, which must not go on before the command is recorded.
  [[nodiscard]] Use use();
  [[nodiscard]] DeviceAddress address() const noexcept;
  /// For a slot whose place has changed. One that is not placed reads as nowhere, whatever its generation.
  void mark(std::uint32_t index) noexcept;

 private:
  EntityTable& table_;
  std::unique_ptr<Mirror> mirror_;
  const Slot* borrowed_ = nullptr;
};

}  // namespace throng::detail::ecs
