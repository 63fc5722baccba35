#pragma once

#include <vector>

#include "throng/anim/crowd.hpp"
#include "throng/ecs/world.hpp"
#include "throng/scene/actor.hpp"

#include "ecs/world_state.hpp"

namespace throng::detail::scene {

/// Keeps a character for each `Actor`. What fails for one entity is noted, and the others go on.
class ActorCharacters {
 public:
  struct Member {
    Entity entity;
    Character character;
  };

  ActorCharacters(World& world, Crowd& crowd, ecs::FirstFailure& failure) noexcept
      : world_(world), crowd_(crowd), failure_(failure) {}
  ActorCharacters(const ActorCharacters&) = delete;
  ActorCharacters& operator=(const ActorCharacters&) = delete;
  ~ActorCharacters() { dismiss_all(); }

  /// For a finalizer that watches `Actor`.
  void follow(const Changes& changes);
  /// Goes over all actors at the first call, and after a snapshot was loaded, since no finalizer tells of those.
  void catch_up();

  /// For snapshots. Those whose entities live, by rising index.
  [[nodiscard]] std::vector<Member> members() const;
  [[nodiscard]] bool is_skinned(const Member& member) const;
  /// Swaps in a list that has each member at its entity's index, and leaves the old ones' characters alone.
  void replace_members(std::vector<Member>& members) noexcept { members_.swap(members); }
  void dismiss_all() noexcept;

 private:
  void refresh(Entity entity, bool anew) noexcept;
  void hire(Entity entity, const Actor& actor, bool anew);
  void dismiss(Member& member);
  void show(Entity entity, Character character);

  World& world_;
  Crowd& crowd_;
  ecs::FirstFailure& failure_;
  std::vector<Member> members_;  // By entity index.
  std::optional<std::uint64_t> loads_;
};

}  // namespace throng::detail::scene
