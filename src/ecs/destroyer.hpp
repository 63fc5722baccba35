#pragma once

#include <span>
#include <vector>

#include "ecs/erasure.hpp"
#include "ecs/world_state.hpp"

namespace throng::detail::ecs {

/// Destroys entities with all that follows from the references to them, or nothing if any of it is refused.
class Destroyer {
 public:
  explicit Destroyer(WorldState& world) noexcept : world_(world), erasure_(world) {}

  /// Throws for an entity that is not alive. They may be repeated.
  void destroy(std::span<const Entity> entities);
  void destroy_all(const Filter& filter);

 private:
  /// A holder that survives, and loses a reference.
  struct Loss {
    std::uint32_t holder = 0;
    ComponentState* reference = nullptr;
    Archetype* to = nullptr;  ///< Set on a holder's last loss.
  };

  void doom_all(std::span<const Entity> entities);
  void doom(Entity entity, std::uint32_t place);
  void follow_references();
  void find_losses();
  void make_room();
  void commit() noexcept;
  void clear() noexcept;

  WorldState& world_;
  Erasure erasure_;
  std::vector<Doomed> doomed_;
  std::vector<bool> is_doomed_;
  std::vector<Loss> losses_;
  std::vector<Entity> selected_;
};

}  // namespace throng::detail::ecs
