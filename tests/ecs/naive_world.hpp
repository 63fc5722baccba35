#pragma once

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "throng/ecs/entity.hpp"

namespace throng::test {

/// The model test's components. The last three are references that destroy, let go and refuse.
enum class Piece { a, b, frozen, name, scripted, parent, ally, guard };

/// What docs/ecs.md promises, done in the plainest way. Every value is a number; an entity is its bits.
struct NaiveWorld {
  using Values = std::map<Piece, std::uint64_t>;

  static Entity as_entity(std::uint64_t value) { return std::bit_cast<Entity>(value); }
  static std::uint64_t as_value(Entity entity) { return std::bit_cast<std::uint64_t>(entity); }
  static bool is_reference(Piece piece) { return piece >= Piece::parent; }

  bool has(Entity entity, Piece piece) const {
    return entities.contains(entity) && entities.at(entity).contains(piece);
  }
  std::uint64_t get(Entity entity, Piece piece) const { return has(entity, piece) ? entities.at(entity).at(piece) : 0; }
  Entity target(Entity entity, Piece piece) const { return as_entity(get(entity, piece)); }
  bool moving(Entity entity) const { return has(entity, Piece::a) && !has(entity, Piece::frozen); }
  bool dead_target(Piece piece, std::uint64_t value) const {
    return is_reference(piece) && value != 0 && !entities.contains(as_entity(value));
  }

  bool would_cycle(Entity entity, Piece piece, std::uint64_t value) const {
    if (!is_reference(piece) || piece == Piece::ally) return false;
    for (Entity above = as_entity(value); above; above = target(above, piece)) {
      if (above == entity) return true;
    }
    return false;
  }

  bool add(Entity entity, Piece piece, std::uint64_t value) {
    if (!entities.contains(entity) || dead_target(piece, value) || would_cycle(entity, piece, value)) return false;
    if (is_reference(piece) && get(entity, piece) != value) linked_at[{entity, piece}] = ++links_made;
    written.insert({entity, piece});
    entities[entity][piece] = value;
    return true;
  }

  bool remove(Entity entity, Piece piece) {
    if (!entities.contains(entity)) return false;
    if (has(entity, piece)) first_removed.insert({{entity, piece}, get(entity, piece)});
    entities[entity].erase(piece);
    return true;
  }

  std::vector<Entity> holders(Entity of, Piece piece) const {
    std::vector<Entity> found;
    for (const auto& [entity, values] : entities) {
      if (target(entity, piece) == of) found.push_back(entity);
    }
    std::ranges::sort(found, {}, [&](Entity entity) { return linked_at.at({entity, piece}); });
    return found;
  }

  std::set<Entity> with_descendants(std::set<Entity> some) const {
    for (std::size_t before = 0; before != some.size();) {
      before = some.size();
      for (const auto& [entity, values] : entities) {
        if (some.contains(target(entity, Piece::parent))) some.insert(entity);
      }
    }
    return some;
  }

  bool guarded(const std::set<Entity>& some, const std::set<Entity>& doomed) const {
    return std::ranges::any_of(entities, [&](const auto& guard) {
      return !doomed.contains(guard.first) && some.contains(target(guard.first, Piece::guard));
    });
  }

  bool destroy(std::set<Entity> doomed) {
    if (!std::ranges::all_of(doomed, [&](Entity entity) { return entities.contains(entity); })) return false;
    doomed = with_descendants(doomed);
    if (guarded(doomed, doomed)) return false;
    for (const Entity entity : doomed) {
      for (const auto& [piece, value] : Values(entities[entity])) remove(entity, piece);
      entities.erase(entity);
    }
    for (const auto& [entity, values] : entities) {
      if (doomed.contains(target(entity, Piece::ally))) remove(entity, Piece::ally);
    }
    return true;
  }

  /// A deferred add. Returns false if it is refused.
  bool add_by_command(Entity entity, Piece piece, std::uint64_t value, std::vector<Entity>& doomed) {
    if (!entities.contains(entity)) return true;
    if (!dead_target(piece, value) || piece == Piece::guard) return add(entity, piece, value);
    if (piece == Piece::parent) doomed.push_back(entity);
    return remove(entity, piece);
  }

  bool destroy_by_command(const std::vector<Entity>& doomed) {
    std::set<Entity> going(doomed.begin(), doomed.end());
    bool accepted = true;
    while (!destroy(going)) {
      accepted = false;
      const std::set<Entity> all = with_descendants(going);
      std::erase_if(going, [&](Entity entity) { return guarded(with_descendants({entity}), all); });
    }
    return accepted;
  }

  std::map<Entity, Values> entities;
  std::map<std::pair<Entity, Piece>, int> linked_at;
  int links_made = 0;
  int total = 0;

  // Since the last sync point.
  std::map<Entity, Values> at_sync;
  std::set<std::pair<Entity, Piece>> written;
  std::map<std::pair<Entity, Piece>, std::uint64_t> first_removed;
};

}  // namespace throng::test
