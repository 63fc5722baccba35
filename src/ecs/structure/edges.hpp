#pragma once

#include "ecs/storage/storage.hpp"

namespace throng::detail::ecs {

/// A list of components given by id, which must outlive it.
[[nodiscard]] ComponentList list_by_id(std::span<const ComponentId> ids) noexcept;

inline std::uint64_t edge_key(Verb verb, const ComponentList& list) noexcept {
  return list.key() + static_cast<std::uint64_t>(verb);
}

const Edge& find_edge(Storage& storage, Archetype& from, Verb verb, const ComponentList& list, std::uint64_t key);

/// Where `add` or `remove` leads; `set` leads back. Throws for a list that cannot be changed by hand. The edge lasts
/// until `Storage::roles_changed`.
inline const Edge& edge_from(Storage& storage, Archetype& from, Verb verb, const ComponentList& list) {
  const std::uint64_t key = edge_key(verb, list);
  if (from.last_edge != nullptr && from.last_edge->key == key) [[likely]] {
    return *from.last_edge;
  }
  return find_edge(storage, from, verb, list, key);
}

}  // namespace throng::detail::ecs
