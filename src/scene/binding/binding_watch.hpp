#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "throng/anim/crowd.hpp"
#include "throng/ecs/world.hpp"

#include "ecs/extension/world_access.hpp"

namespace throng::detail::scene {

/// Tells `ClipBindings` and `SkinBindings` when to rebuild their lists, and which lists can be bound. What is bound
/// follows from the world's components alone, and is worked out afresh whenever they may have changed. That is how a
/// binding waits for its entities, lets go of dead ones, and survives a snapshot.
class BindingWatch {
 public:
  /// `lists` is the component that holds the entities.
  BindingWatch(World& world, const Crowd& crowd, const ecs::ComponentState& lists, ecs::FirstFailure& failure);

  /// Whether the lists must be rebuilt. If so, it stays so until `settle`.
  [[nodiscard]] bool stale() noexcept;
  void settle() noexcept;

  /// Whether each entity is null or has a transform.
  [[nodiscard]] bool complete(std::span<const Entity> list) const noexcept;
  /// Whether an actor can be bound by a list of that length. A length that is wrong is noted as a failure.
  [[nodiscard]] bool admits(Entity actor, Character character, std::size_t length);

 private:
  [[nodiscard]] bool written(const ecs::ComponentState& component) const noexcept;

  World& world_;
  ecs::WorldAccess& state_;
  const Crowd& crowd_;
  const ecs::ComponentState& lists_;
  const ecs::ComponentState& characters_;
  ComponentId transform_;
  ecs::FirstFailure& failure_;
  std::uint64_t revision_ = 0;
  std::uint64_t tick_ = 0;
  std::vector<Character> rig_samples_;  // One of each bound rig, by its index, to tell when the rig is removed.
};

}  // namespace throng::detail::scene
