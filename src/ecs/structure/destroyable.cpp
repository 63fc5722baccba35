#include "ecs/structure/destroyable.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <unordered_set>

namespace throng::detail::ecs {
namespace {

/// Entity indices in the order they came. Reading it while it grows takes the place of recursion.
struct IndexSet {
  void add(std::uint32_t index) {
    if (members.insert(index).second) listed.push_back(index);
  }

  std::unordered_set<std::uint32_t> members;
  std::vector<std::uint32_t> listed;
};

/// Calls `visit(holder, policy)` for each reference to `target`.
template <class Visit>
void for_each_holder(Storage& storage, std::uint32_t target, Visit&& visit) {
  for (const ComponentState* reference : storage.registry.references) {
    const Links& links = storage.of(*reference).links;
    for (auto at = links.first_holder(target); at != Links::none; at = links.next_holder(at)) {
      visit(at, reference->reference->on_target_destroyed);
    }
  }
}

IndexSet with_cascades(Storage& storage, IndexSet doomed) {
  for (std::size_t i = 0; i < doomed.listed.size(); ++i) {
    for_each_holder(storage, doomed.listed[i], [&](std::uint32_t holder, OnTargetDestroyed policy) {
      if (policy == OnTargetDestroyed::destroy_holder) doomed.add(holder);
    });
  }
  return doomed;
}

/// Whether one of the doomed that is not stuck takes `holder` along.
bool is_taken_along(Storage& storage, std::uint32_t holder, const IndexSet& doomed, const IndexSet& stuck) {
  return std::ranges::any_of(storage.registry.references, [&](const ComponentState* reference) {
    const std::uint32_t target = storage.of(*reference).links.target(holder);
    return reference->reference->on_target_destroyed == OnTargetDestroyed::destroy_holder &&
           doomed.members.contains(target) && !stuck.members.contains(target);
  });
}

/// Those of `asked` and their cascades that stay, even if all the others go.
IndexSet find_stuck(Storage& storage, const IndexSet& asked) {
  const IndexSet doomed = with_cascades(storage, asked);
  const auto lacks_code = [&](std::uint32_t index) {
    const ComponentSet& components = storage.row_of_entity(index).chunk->archetype->components;
    return !std::ranges::all_of(components, &ComponentState::has_code);
  };
  IndexSet stuck;
  for (const std::uint32_t index : doomed.listed) {
    if (lacks_code(index)) stuck.add(index);
    for_each_holder(storage, index, [&](std::uint32_t holder, OnTargetDestroyed policy) {
      if (doomed.members.contains(holder)) return;
      if (policy == OnTargetDestroyed::refuse || lacks_code(holder)) stuck.add(index);
    });
  }
  for (std::size_t i = 0; i < stuck.listed.size(); ++i) {
    for (const ComponentState* reference : storage.registry.references) {
      if (reference->reference->on_target_destroyed == OnTargetDestroyed::remove_reference) continue;
      const std::uint32_t target = storage.of(*reference).links.target(stuck.listed[i]);
      if (doomed.members.contains(target)) stuck.add(target);
    }
    // One that stays spares those that only it would have taken along, and they may protect others.
    for_each_holder(storage, stuck.listed[i], [&](std::uint32_t holder, OnTargetDestroyed policy) {
      if (policy != OnTargetDestroyed::destroy_holder || asked.members.contains(holder)) return;
      if (!is_taken_along(storage, holder, doomed, stuck)) stuck.add(holder);
    });
  }
  return stuck;
}

}  // namespace

std::vector<Entity> destroyable_among(Storage& storage, std::span<const Entity> entities) {
  std::vector<Entity> going;
  std::ranges::copy_if(entities, std::back_inserter(going),
                       [&](Entity one) { return storage.place_of(one) != nowhere; });
  // A further round finds those that are spared as a cycle, and spared holders whose code is gone.
  for (std::size_t spared = 1; spared != 0;) {
    IndexSet asked;
    for (const Entity entity : going) asked.add(entity.index);
    const IndexSet stuck = find_stuck(storage, asked);
    spared = std::erase_if(going, [&](Entity entity) { return stuck.members.contains(entity.index); });
  }
  return going;
}

}  // namespace throng::detail::ecs
