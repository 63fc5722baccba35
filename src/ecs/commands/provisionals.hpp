#pragma once

#include <span>
#include <vector>

#include "ecs/commands/command_buffer.hpp"
#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {

/// Replaces provisional entities with real ones at a sync point. Parallel systems and kernels cannot take ids, so their
/// spawns return stand-ins, which may then be named by commands, sent in events or stored in components.
class Provisionals {
 public:
  /// The buffers' spawns must have their ids.
  void collect(std::span<CommandBuffer* const> buffers);
  [[nodiscard]] bool empty() const noexcept { return groups_.empty(); }

  /// Any other entity stays as it is, so one of a system that failed is dead. `giver` is the buffer whose command names
  /// it, if one does.
  [[nodiscard]] Entity resolve(Entity entity, const CommandBuffer* giver = nullptr) const noexcept {
    return is_provisional(entity) ? find(entity, giver) : entity;
  }
  /// The same for each `Entity` field of a value.
  void resolve_fields(const ComponentState& type, void* value, const CommandBuffer* giver = nullptr) const noexcept;

  /// The world's clock when a system first could have stored one of them in a component, or else `never`.
  [[nodiscard]] std::uint64_t stored_since() const noexcept { return stored_since_; }
  /// Resolves them in every component and resource that has been written since. It can be repeated after a failure.
  void resolve_stored(Storage& storage, Coherence* coherence);

 private:
  /// The real entities of the stand-ins that share one generation.
  struct Group {
    std::uint32_t generation = 0;
    const CommandBuffer* buffer = nullptr;
    std::span<const Entity> spawned;
  };
  /// A stand-in that was found in a component, and its replacement.
  struct Field {
    RowAt at;
    std::uint32_t column = 0;
    std::uint32_t offset = 0;
    Entity real;
  };

  [[nodiscard]] Entity find(Entity provisional, const CommandBuffer* giver) const noexcept;
  void resolve_in_columns(Storage& storage, const ComponentState& component);

  std::vector<Group> groups_;  // By generation.
  std::vector<Field> found_;
  std::uint64_t stored_since_ = never;
};

}  // namespace throng::detail::ecs
