#pragma once

#include <span>
#include <vector>

#include "ecs/world_state.hpp"

namespace throng::detail::ecs {

/// Destroys entities with all that follows from the references to them, or nothing if any of it is refused.
class Destroyer {
 public:
  explicit Destroyer(WorldState& world) noexcept : world_(world) {}

  /// The entities are alive, and may be repeated.
  void destroy(std::span<const Entity> entities);
  void destroy_all(const Filter& filter);

 private:
  /// A holder that survives, and loses a reference.
  struct Loss {
    std::uint32_t holder = 0;
    ComponentState* reference = nullptr;
    Archetype* to = nullptr;  ///< Set on a holder's last loss.
  };

  void doom(Entity entity);
  void follow_references();
  void find_losses();
  void make_room();
  void order_by_page();
  void commit() noexcept;
  void clear() noexcept;

  WorldState& world_;
  std::vector<Entity> doomed_;
  std::vector<std::uint32_t> pages_;  // Of each of those, in its archetype.
  std::vector<std::uint32_t> page_starts_;
  std::vector<Entity> ordered_;  // Empty if they go as they were doomed.
  std::vector<bool> is_doomed_;
  std::vector<Loss> losses_;
  std::vector<Entity> selected_;
};

}  // namespace throng::detail::ecs
