#pragma once

#include <cstdint>
#include <vector>

#include "ecs/extension/world_access.hpp"

namespace throng::detail::grid {

/// Selects the entities that a grid holds: those of a world that have the key and the carried components, and pass the
/// filter.
struct Members {
  /// Calls `visit(archetype, the key's column)`, in an order that does not depend on the world's history.
  template <class Visit>
  void for_each_archetype(Visit&& visit) const {
    world.storage.for_each_match(filter.with, filter.without,
                                 [&](ecs::Archetype& archetype) { visit(archetype, archetype.column_of(key.id)); });
  }
  template <class Visit>
  void for_each_chunk(Visit&& visit) const {
    for_each_archetype([&](const ecs::Archetype& archetype, std::uint32_t column) {
      for (const auto& chunk : archetype.used_chunks()) visit(*chunk, column);
    });
  }
  /// Calls `visit(column)` for each carried component.
  template <class Visit>
  void for_each_carried(const ecs::Archetype& archetype, Visit&& visit) const {
    for (const ecs::ComponentState* component : carried) visit(archetype.column_of(component->id));
  }
  /// Zero unless some of their rows are ahead on the device. Then it changes whenever the device may have changed them.
  [[nodiscard]] std::uint64_t device_version() const noexcept {
    bool any_is_lent = false;
    for_each_archetype(
        [&](const ecs::Archetype& archetype, std::uint32_t /*column*/) { any_is_lent |= archetype.is_lent(); });
    return any_is_lent ? world.coherence->rows.version() + 1 : 0;
  }

  ecs::WorldAccess& world;
  ecs::ComponentState& key;
  Filter filter;  ///< It requires the key, and these.
  std::vector<ecs::ComponentState*> carried;
};

/// Tells whether a grid must be rebuilt, because its entities, their keys or what it carries have changed since its
/// last build. A check costs one look at each chunk.
class Freshness {
 public:
  [[nodiscard]] bool holds(const Members& members) const noexcept {
    if (!built_ || loads_ != members.world.storage.loads || device_version_ != members.device_version()) return false;
    bool same = true;
    std::size_t next = 0;
    members.for_each_chunk([&](const ecs::Chunk& chunk, std::uint32_t column) {
      same = same && next < chunks_.size() && chunks_[next] == Seen{chunk.first_place, chunk.count()} &&
             chunk.arrived <= seen_ && chunk.cells[column].written <= seen_;
      members.for_each_carried(*chunk.archetype,
                               [&](std::uint32_t carried) { same = same && chunk.cells[carried].written <= seen_; });
      ++next;
    });
    return same && next == chunks_.size();
  }

  void forget() noexcept { built_ = false; }
  /// After a build. No change from now on may be stamped with `tick` or less.
  void note_build(const Members& members, std::uint64_t tick) {
    chunks_.clear();
    members.for_each_chunk([&](const ecs::Chunk& chunk, std::uint32_t /*column*/) {
      chunks_.push_back({chunk.first_place, chunk.count()});
    });
    loads_ = members.world.storage.loads;
    device_version_ = members.device_version();
    seen_ = tick;
    built_ = true;
  }
  /// Says that the build has every change up to `tick` as well.
  void extend(std::uint64_t tick) noexcept { seen_ = tick; }

 private:
  struct Seen {
    std::uint32_t first_place;
    std::uint32_t count;

    friend bool operator==(const Seen&, const Seen&) = default;
  };

  bool built_ = false;
  std::uint64_t loads_ = 0;
  std::uint64_t device_version_ = 0;
  std::uint64_t seen_ = 0;
  std::vector<Seen> chunks_;
};

}  // namespace throng::detail::grid
