#pragma once

#include "ecs/structure/move_run.hpp"

namespace throng::detail::ecs {

/// Spawns entities and changes their components at once, for calls that do not go through commands. It takes every
/// case; `AnyWorld` has inline short cuts for the commonest. A call that fails changes nothing.
class DirectChanges {
 public:
  /// Makes values of one listed component: `(position in the list, to, first, count)`.
  using Fill = FunctionRef<void(std::size_t, std::byte*, std::uint32_t, std::uint32_t)>;

  DirectChanges(Storage& storage, Coherence* coherence, MoveRun& run) noexcept
      : storage_(storage), coherence_(coherence), run_(run) {}

  /// Adds or removes the listed components, and starts a `MoveRun` if their edge allows one.
  void change_entity(Entity entity, Verb verb, const ComponentList& list, void* const* values);
  /// Moves an entity along any edge. `entity` and `from` are null for a spawn, and `values` for a removal.
  Entity take_edge(Entity entity, const Archetype* from, const Edge& edge, void* const* values);
  /// Spawns along an edge from the root, and writes the entities to `entities` unless that is null.
  void spawn_in_bulk(std::size_t wanted, Entity* entities, const Edge& edge, Fill fill);

 private:
  Storage& storage_;
  Coherence* coherence_;
  MoveRun& run_;
  std::vector<Value> values_;  // Scratch.
};

}  // namespace throng::detail::ecs
