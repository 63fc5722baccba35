#pragma once

#include <cstddef>
#include <span>

#include "throng/ecs/any_commands.hpp"

namespace throng {

namespace detail::ecs {
struct ChangeGroup;
}

/// What a finalizer is told: a group of entities whose watched components all changed in the same way since the last
/// sync point. The change is the net one: a component that came and went is not reported, and one that went and came
/// back is both removed and added. Asking about a component that is not watched is an error. Valid during the
/// finalizer's call.
class AnyChanges {
 public:
  explicit AnyChanges(const detail::ecs::ChangeGroup& group) noexcept : group_(&group) {}

  /// By rising `Entity::index`.
  [[nodiscard]] std::span<const Entity> entities() const noexcept;
  /// Whether they are gone altogether.
  [[nodiscard]] bool destroyed() const noexcept;

  [[nodiscard]] bool added(ComponentId component) const;
  [[nodiscard]] bool removed(ComponentId component) const;
  /// It was there all along, and something had write access to it.
  [[nodiscard]] bool changed(ComponentId component) const;
  [[nodiscard]] std::span<const std::byte> removed_bytes(Entity entity, ComponentId component) const;

 protected:
  [[nodiscard]] ComponentId id_of(const detail::ecs::ComponentType& type) const;
  [[nodiscard]] detail::ecs::CommandBuffer& buffer() const noexcept;

 private:
  const detail::ecs::ChangeGroup* group_;
};

}  // namespace throng
