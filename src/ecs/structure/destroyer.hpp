#pragma once

#include <span>
#include <vector>

#include "ecs/structure/row_eraser.hpp"

namespace throng::detail::ecs {

/// Destroys entities and applies each reference's `OnTargetDestroyed` to their holders. It checks and reserves first,
/// so if any part is refused nothing changes.
class Destroyer {
 public:
  Destroyer(Storage& storage, Coherence* coherence, Executor& executor) noexcept
      : storage_(storage), coherence_(coherence), eraser_(storage, coherence, executor) {}

  /// Throws for an entity that is not alive. They may be repeated.
  void destroy(std::span<const Entity> entities, EraseOrder order = EraseOrder::as_given);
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
  void make_room(EraseOrder order);
  void commit() noexcept;
  void clear() noexcept;

  Storage& storage_;
  Coherence* coherence_;
  RowEraser eraser_;
  std::vector<Doomed> doomed_;
  std::vector<bool> is_doomed_;
  std::vector<Loss> losses_;
  std::vector<Entity> selected_;
};

}  // namespace throng::detail::ecs
