#include "ecs/structure/edges.hpp"

#include "core/fail.hpp"
#include "ecs/structure/rules.hpp"

namespace throng::detail::ecs {
namespace {

std::vector<ComponentState*> listed_components(Storage& storage, Verb verb, const ComponentList& list) {
  std::vector<ComponentState*> components;
  components.reserve(list.types.size() + list.ids.size());
  for (const ComponentType* type : list.types) components.push_back(&storage.intern(*type));
  for (const ComponentId id : list.ids) components.push_back(&storage.registry.at(id));
  for (const ComponentState* component : components) {
    component->require_by_hand(verb == Verb::remove ? "removed" : "set");
    if (verb != Verb::remove && std::ranges::count(components, component) > 1) {
      fail(ErrorCode::invalid_argument, "{} is given twice; an entity has one of each component", component->name);
    }
  }
  return components;
}

void plan_copies(Edge& edge, const Archetype& from, Verb verb) {
  const Archetype& to = *edge.to;
  edge.plain = from.plain && to.plain;
  for (std::uint32_t column = 1; column < to.columns.size(); ++column) {
    ComponentState& component = to.columns[column].component();
    const auto listed = std::ranges::find(edge.components, &component);
    if (listed != edge.components.end() && verb != Verb::remove) {
      edge.given.push_back({static_cast<std::uint32_t>(listed - edge.components.begin()), column, component.size});
    } else if (from.has(component.id)) {
      edge.kept.push_back({from.column_of(component.id), column, component.size});
    } else {
      edge.plain = false;
    }
  }
  for (std::uint32_t column = 1; column < from.columns.size(); ++column) {
    if (std::ranges::count(edge.kept, column, &Edge::Copy::from) != 0) continue;
    edge.dropped.push_back({column, 0, from.columns[column].component().size});
  }
  const std::size_t copies = edge.kept.size() + edge.dropped.size() + edge.given.size();
  edge.narrow = edge.plain && copies <= Edge::max_narrow_copies && &to != &from;
}

}  // namespace

ComponentList list_by_id(std::span<const ComponentId> ids) noexcept {
  std::uint64_t hash = 2;
  for (const ComponentId id : ids) hash = mix(hash, static_cast<std::uint64_t>(id));
  return {.fingerprint = hash, .ids = ids};
}

const Edge& find_edge(Storage& storage, Archetype& from, Verb verb, const ComponentList& list, std::uint64_t key) {
  auto found = from.edges.find(key);
  if (found == from.edges.end()) {
    Edge edge{.key = key, .to = &from, .components = listed_components(storage, verb, list)};
    for (const ComponentState* component : edge.components) {
      if (verb != Verb::remove) from.require_unlocked(*component, verb == Verb::add ? "add" : "set");
    }
    if (verb != Verb::set) {
      ComponentSet set = from.components;
      for (ComponentState* component : edge.components) include(set, *component, verb == Verb::add);
      apply_rules(storage.registry, set);
      edge.to = &storage.archetype(set);
    }
    plan_copies(edge, from, verb);
    found = from.edges.emplace(key, std::move(edge)).first;
  }
  return *(from.last_edge = &found->second);
}

}  // namespace throng::detail::ecs
