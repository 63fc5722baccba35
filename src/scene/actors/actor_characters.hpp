#pragma once

#include <vector>

#include "throng/anim/crowd.hpp"
#include "throng/ecs/world.hpp"
#include "throng/scene/actor.hpp"

#include "ecs/extension/world_access.hpp"

namespace throng::detail::scene {

/// Spawns and destroys the crowd's characters so that each `Actor` has one. What fails for one entity is noted, and the
/// others go on.
class ActorCharacters {
 public:
  struct Entry {
    Entity entity;
    Character character;
  };

  ActorCharacters(World& world, Crowd& crowd, ecs::FirstFailure& failure) noexcept
      : world_(world), crowd_(crowd), failure_(failure) {}
  ActorCharacters(const ActorCharacters&) = delete;
  ActorCharacters& operator=(const ActorCharacters&) = delete;
  ~ActorCharacters() { destroy_all(); }

  /// For a finalizer that watches `Actor`.
  void follow(const Changes& changes);
  /// Goes over all actors at the first call, and after a snapshot was loaded, since no finalizer tells of those.
  void catch_up();

  /// For snapshots. Those whose entities live, by rising index.
  [[nodiscard]] std::vector<Entry> entries() const;
  [[nodiscard]] bool is_skinned(const Entry& entry) const;
  /// Swaps in a list that has each entry at its entity's index, and leaves the old ones' characters alone.
  void replace_entries(std::vector<Entry>& entries) noexcept { entries_.swap(entries); }
  void destroy_all() noexcept;

 private:
  void refresh(Entity entity, bool anew) noexcept;
  void ensure_character(Entity entity, const Actor& actor, bool anew);
  void destroy(Entry& entry);
  void set_component(Entity entity, Character character);

  World& world_;
  Crowd& crowd_;
  ecs::FirstFailure& failure_;
  std::vector<Entry> entries_;  // By entity index.
  std::optional<std::uint64_t> loads_;
};

}  // namespace throng::detail::scene
