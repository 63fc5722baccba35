#include "ecs/structure/direct_changes.hpp"

#include "core/fail.hpp"
#include "ecs/device/fetch.hpp"
#include "ecs/structure/edges.hpp"
#include "ecs/structure/references.hpp"
#include "ecs/structure/rows.hpp"

namespace throng::detail::ecs {

namespace {

/// Checks a reference's value, and makes room for the link. `holder` is null for one that is being spawned.
void expect_link(Storage& storage, const ComponentState& reference, Entity holder, const void* value) {
  storage.activity.require_no_iteration("set a reference");
  const Entity target = reference.target_in(value);
  if (target && storage.place_of(target) == nowhere)
    raise_stale(storage, target, fmt::format("point {} at", reference.name));
  Links& links = storage.of(reference).links;
  links.cover(storage.entities.capacity());
  if (holder) require_no_cycle(reference, *reference.reference, links, holder, target);
}

void link_new_rows(Storage& storage, const Archetype& archetype, std::uint32_t count) noexcept {
  for (const ComponentState* component : archetype.components) {
    if (!component->reference) continue;
    Links& links = storage.of(*component).links;
    for (std::uint32_t row = archetype.size - count; row < archetype.size; ++row) {
      const RowAt at = archetype.at(row);
      const Entity target = component->target_in(at.value(archetype.column_of(component->id)));
      links.link(at.chunk->entities()[at.row].index, Links::index_of(target));
    }
  }
}

}  // namespace

Entity DirectChanges::take_edge(Entity entity, const Archetype* from, const Edge& edge, void* const* values) {
  values_.clear();
  for (std::size_t i = 0; values != nullptr && i < edge.components.size(); ++i) {
    ComponentState& component = *edge.components[i];
    if (component.reference) expect_link(storage_, component, entity, values[i]);
    values_.push_back({&component, values[i]});
  }
  storage_.begin_plan();
  expect_moves(storage_, coherence_, from, edge.to, 1);
  if (from != nullptr && from != edge.to && !storage_.registry.watched.empty()) {
    Fetch fetch(coherence_);
    fetch.want_removed(storage_.row_of_entity(entity.index), edge.to);
    fetch.run("a change of components");
  }

  if (from == nullptr) entity = storage_.entities.take();
  for (std::size_t i = 0; i < edge.components.size(); ++i) {
    const ComponentState& component = *edge.components[i];
    if (!component.reference) continue;
    const Entity target = values != nullptr ? component.target_in(values[i]) : Entity{};
    storage_.of(component).links.link(entity.index, Links::index_of(target));
    ++storage_.revision;
  }
  place_entity(storage_, coherence_, entity, *edge.to, values_);
  return entity;
}

void DirectChanges::change_entity(Entity entity, Verb verb, const ComponentList& list, void* const* values) {
  storage_.activity.require_no_iteration(verb == Verb::add ? "add a component" : "remove a component");
  const RowAt at = storage_.locate(entity, verb == Verb::add ? "add a component to" : "remove a component from");
  Archetype& from = *at.chunk->archetype;
  const Edge& edge = edge_from(storage_, from, verb, list);
  if (!edge.narrow) return void(take_edge(entity, &from, edge, values));
  expect_rows(storage_, coherence_, *edge.to, std::size_t{edge.to->size} + 1);
  run_.start(storage_, from, edge);
  run_.reserve_and_take(storage_, entity, values);
}

void DirectChanges::spawn_in_bulk(std::size_t wanted, Entity* entities, const Edge& edge, Fill fill) {
  storage_.reserve_entities(wanted);
  const auto count = static_cast<std::uint32_t>(wanted);
  Archetype& to = *edge.to;
  storage_.begin_plan();
  expect_moves(storage_, coherence_, nullptr, &to, count);
  construct_rows(to, count, [&](std::size_t column, std::byte* values, std::uint32_t first, std::uint32_t piece) {
    const ComponentState& component = to.columns[column].component();
    const auto given = std::ranges::find(edge.given, column, &Edge::Copy::to);
    if (given != edge.given.end()) {
      const DepthScope hooks_may_run(storage_.activity.iterating);
      fill(given->from, values, first, piece);
      if (!component.reference) return;
    }
    for (std::size_t i = 0; i < piece; ++i) {
      if (component.reference) expect_link(storage_, component, {}, values + i * component.size);
      if (component.rule != nullptr) component.construct_derived(values + i * component.size);
    }
  });
  spawn_rows(storage_, to, count, entities);
  link_new_rows(storage_, to, count);
}

}  // namespace throng::detail::ecs
