// Spawning, adding, setting and removing, when they are called directly.
#include "throng/ecs/any_world.hpp"

#include "core/fail.hpp"
#include "ecs/edges.hpp"
#include "ecs/fetch.hpp"
#include "ecs/finalizers.hpp"
#include "ecs/references.hpp"
#include "ecs/row_mirroring.hpp"
#include "ecs/rows.hpp"

namespace throng {

using namespace detail::ecs;
using detail::fail;

namespace {

void copy_given(const Edge& edge, RowAt at, void* const* values) noexcept {
  const Cell* cells = at.chunk->cells.data();
  for (const auto [from, to, size] : edge.given) {
    copy_fresh_value(cells[to].data + at.row * size, static_cast<const std::byte*>(values[from]), size);
  }
}

/// Makes room for the next move of a mirrored run, in a world where values may have to move on the device.
[[gnu::noinline]] void continue_run_ahead(WorldState& world, Entity entity, void* const* values) {
  MoveRun& run = world.move_run;
  Archetype& from = run.source();
  const Edge& edge = run.edge();
  if (run.keeps_attached()) {
    world.coherence->transfers.mover.reserve(2 * edge.kept.size() + edge.dropped.size());
  } else {
    world.begin_plan();
    world.coherence->expect_moves(from, edge.to, 1);
    if (run.stopped()) run.start(world, from, edge);
  }
  take_run(world, entity, values);
}

[[gnu::always_inline]] inline void continue_run(WorldState& world, Entity entity, void* const* values) {
  if (world.move_run.mirrored() && world.coherence->any_ahead()) return continue_run_ahead(world, entity, values);
  take_run(world, entity, values);
}

inline bool run_continues(const WorldState& world, Entity entity, Verb verb, const ComponentList& list) noexcept {
  return world.iterating == 0 && world.move_run.continues(edge_key(verb, list), world.place_of(entity));
}

/// Checks a reference's value, and makes room for the link. `holder` is null for one that is being spawned.
void expect_link(WorldState& world, const ComponentState& reference, Entity holder, const void* value) {
  world.require_no_iteration("set a reference");
  const Entity target = reference.target_in(value);
  if (target && world.place_of(target) == nowhere)
    world.raise_stale(target, fmt::format("point {} at", reference.name));
  Links& links = world.storage->of(reference).links;
  links.cover(world.storage->entities.capacity());
  if (holder) require_no_cycle(reference, *reference.reference, links, holder, target);
}

/// The long way along an edge. `entity` and `from` are null for a spawn, and `values` for a removal.
Entity take_edge(WorldState& world, Entity entity, const Archetype* from, const Edge& edge, void* const* values) {
  world.values.clear();
  for (std::size_t i = 0; values != nullptr && i < edge.components.size(); ++i) {
    ComponentState& component = *edge.components[i];
    if (component.reference) expect_link(world, component, entity, values[i]);
    world.values.push_back({&component, values[i]});
  }
  world.begin_plan();
  expect_moves(world, from, edge.to, 1);
  if (from != nullptr && from != edge.to && world.finalizers->watching()) {
    Fetch fetch(world);
    fetch.want_removed(world.storage->row_of_entity(entity.index), edge.to);
    fetch.run("a change of components");
  }

  if (from == nullptr) entity = world.storage->entities.take();
  for (std::size_t i = 0; i < edge.components.size(); ++i) {
    const ComponentState& component = *edge.components[i];
    if (!component.reference) continue;
    const Entity target = values != nullptr ? component.target_in(values[i]) : Entity{};
    world.storage->of(component).links.link(entity.index, Links::index_of(target));
    ++world.revision;
  }
  place_entity(world, entity, *edge.to, world.values);
  return entity;
}

[[gnu::noinline]] void change_entity(WorldState& world, Entity entity, Verb verb, const ComponentList& list,
                                     void* const* values) {
  world.require_no_iteration(verb == Verb::add ? "add a component" : "remove a component");
  const RowAt at = world.locate(entity, verb == Verb::add ? "add a component to" : "remove a component from");
  Archetype& from = *at.chunk->archetype;
  const Edge& edge = edge_from(world, from, verb, list);
  if (!edge.narrow) return void(take_edge(world, entity, &from, edge, values));
  expect_rows(world, *edge.to, std::size_t{edge.to->size} + 1);
  world.move_run.start(world, from, edge);
  continue_run(world, entity, values);
}

/// Makes the values of one listed component: `(position in the list, to, first, count)`.
using FillListed = FunctionRef<void(std::size_t, std::byte*, std::uint32_t, std::uint32_t)>;

void link_new_rows(WorldState& world, const Archetype& archetype, std::uint32_t count) noexcept {
  for (const ComponentState* component : archetype.components) {
    if (!component->reference) continue;
    Links& links = world.storage->of(*component).links;
    for (std::uint32_t row = archetype.size - count; row < archetype.size; ++row) {
      const RowAt at = archetype.at(row);
      const Entity target = component->target_in(read_value(at, archetype.column_of(component->id)));
      links.link(at.chunk->entities()[at.row].index, Links::index_of(target));
    }
  }
}

void spawn_in_bulk(WorldState& world, std::size_t wanted, Entity* entities, const Edge& edge, FillListed fill) {
  world.storage->reserve_entities(wanted);
  const auto count = static_cast<std::uint32_t>(wanted);
  Archetype& to = *edge.to;
  world.begin_plan();
  expect_moves(world, nullptr, &to, count);
  construct_rows(to, count, [&](std::size_t column, std::byte* values, std::uint32_t first, std::uint32_t piece) {
    const ComponentState& component = to.columns[column].component();
    const auto given = std::ranges::find(edge.given, column, &Edge::Copy::to);
    if (given != edge.given.end()) {
      const Within hooks_may_run(world.iterating);
      fill(given->from, values, first, piece);
      if (!component.reference) return;
    }
    for (std::size_t i = 0; i < piece; ++i) {
      if (component.reference) expect_link(world, component, {}, values + i * component.size);
      if (component.rule != nullptr) component.construct_derived(values + i * component.size);
    }
  });
  spawn_rows(world, to, count, entities);
  link_new_rows(world, to, count);
}

}  // namespace

Entity AnyWorld::spawn_values(const List& list, void* const* values) {
  WorldState& world = *state_;
  world.require_no_iteration("spawn");
  Storage& storage = *world.storage;
  const Edge& edge = edge_from(world, storage.root(), Verb::add, list);
  storage.reserve_entities(1);
  if (!edge.plain) return take_edge(world, {}, nullptr, edge, values);

  expect_rows(world, *edge.to, std::size_t{edge.to->size} + 1);
  const Entity entity = storage.entities.take();
  const RowAt at = append_row(world, *edge.to, storage.entities[entity.index]);
  at.chunk->entities()[at.row] = entity;
  copy_given(edge, at, values);
  if (edge.to->mirrored) mirror_new_row(world, at);
  ++world.revision;
  return entity;
}

void AnyWorld::spawn_sources(std::size_t count, Entity* entities, const List& list, const ValueSource* sources) {
  state_->require_no_iteration("spawn");
  const Edge& edge = edge_from(*state_, state_->storage->root(), Verb::add, list);
  for (std::size_t i = 0; i < edge.components.size(); ++i) {
    if (sources[i].count != ValueSource::endless && sources[i].count != count) {
      fail(ErrorCode::invalid_argument, "{} entities are to be spawned, with {} values of {}", count, sources[i].count,
           edge.components[i]->name);
    }
  }
  // Copying a whole chunk of one value is faster than storing it row by row: the target need not be read first.
  const std::byte* full_chunk = nullptr;
  const auto fill = [&](std::size_t i, std::byte* to, std::size_t first, std::size_t piece) {
    if (first == 0) full_chunk = nullptr;
    if (full_chunk != nullptr) return void(std::memcpy(to, full_chunk, piece * edge.components[i]->size));
    sources[i].fill(to, sources[i].values, first, piece);
    const bool repeats = sources[i].count == ValueSource::endless && edge.components[i]->trivial;
    if (repeats && piece == edge.to->chunk_rows()) full_chunk = to;
  };
  spawn_in_bulk(*state_, count, entities, edge, fill);
}

void AnyWorld::spawn_bytes(std::span<Entity> entities, std::span<const ComponentId> components,
                           std::span<const std::span<const std::byte>> values) {
  state_->require_no_iteration("spawn");
  if (values.size() != components.size()) {
    fail(ErrorCode::invalid_argument, "{} components are given, with values for {}", components.size(), values.size());
  }
  const Edge& edge = edge_from(*state_, state_->storage->root(), Verb::add, list_by_id(components));
  // A single value may be the world's own, from a page that is about to grow.
  std::vector<std::vector<std::byte>> singles(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t size = edge.components[i]->size;
    edge.components[i]->require_bytes(values[i].size() == size * entities.size() ? size : values[i].size());
    if (values[i].size() == size) singles[i].assign(values[i].begin(), values[i].end());
  }
  const auto fill = [&](std::size_t i, std::byte* to, std::size_t first, std::size_t piece) {
    const std::size_t size = edge.components[i]->size;
    if (singles[i].empty()) return void(std::memcpy(to, values[i].data() + first * size, piece * size));
    for (std::size_t row = 0; row < piece; ++row) copy_value(to + row * size, singles[i].data(), size);
  };
  spawn_in_bulk(*state_, entities.size(), entities.data(), edge, fill);
}

void AnyWorld::add_values(Entity entity, const List& list, void* const* values) {
  if (run_continues(*state_, entity, Verb::add, list)) return continue_run(*state_, entity, values);
  change_entity(*state_, entity, Verb::add, list, values);
}

void AnyWorld::remove_list(Entity entity, const List& list) {
  if (run_continues(*state_, entity, Verb::remove, list)) return continue_run(*state_, entity, nullptr);
  change_entity(*state_, entity, Verb::remove, list, nullptr);
}

void AnyWorld::set_values(Entity entity, const List& list, void* const* values) {
  WorldState& world = *state_;
  world.require_own_thread("set a component");
  const RowAt at = world.locate(entity, "set a component of");
  Archetype& archetype = *at.chunk->archetype;
  const Edge& edge = edge_from(world, archetype, Verb::set, list);
  for (const ComponentState* component : edge.components) {
    if (!archetype.has(component->id)) raise_missing(world, entity, component->name);
  }
  if (!edge.plain) return void(take_edge(world, entity, &archetype, edge, values));
  copy_given(edge, at, values);
  for (const Edge::Copy copy : edge.given) {
    Cell& cell = at.chunk->cells[copy.to];
    cell.written = world.clock;
    mark_value(at, cell);
  }
}

void AnyWorld::add_bytes(Entity entity, ComponentId component, std::span<const std::byte> value) {
  state_->require_no_iteration("add a component");
  state_->registry.at(component).require_bytes(value.size());
  // The value may be the world's own, from a row that is about to move.
  state_->bytes.assign(value.begin(), value.end());
  void* const data = state_->bytes.data();
  add_values(entity, list_by_id({&component, 1}), &data);
}

void AnyWorld::patch_bytes(Entity entity, ComponentId component, std::uint32_t offset,
                           std::span<const std::byte> bytes) {
  WorldState& world = *state_;
  world.require_own_thread("set a component");
  const ComponentState& patched = world.registry.at(component);
  patched.require_bytes(patched.size);
  if (!has(entity, component)) raise_missing(world, entity, patched.name);
  patched.require_by_hand("set");
  if (offset > patched.size || bytes.size() > patched.size - offset) {
    fail(ErrorCode::out_of_range, "{} takes {} bytes, so {} from byte {} do not fit", patched.name, patched.size,
         bytes.size(), offset);
  }
  if (offset % 4 != 0 || bytes.size() % 4 != 0) {
    fail(ErrorCode::invalid_argument, "a patch of {} must be whole four-byte words, not {} bytes from byte {}",
         patched.name, bytes.size(), offset);
  }
  if (bytes.empty()) return;
  if (patched.reference) {
    const std::span<const std::byte> value = get_bytes(entity, component);
    world.bytes.assign(value.begin(), value.end());
    std::ranges::copy(bytes, world.bytes.begin() + offset);
    void* const data = world.bytes.data();
    return set_values(entity, list_by_id({&component, 1}), &data);
  }
  world.begin_plan();
  expect_writes(world, patched, 1);
  const RowAt at = world.storage->row_of_entity(entity.index);
  patched.require_unlocked(*at.chunk->archetype, "patch_bytes");
  const ByteRange part{offset, static_cast<std::uint32_t>(bytes.size())};
  std::memmove(write_value(world, at, at.chunk->archetype->column_of(component), part) + offset, bytes.data(),
               part.size);
}

void AnyWorld::remove(Entity entity, ComponentId component) { remove_list(entity, list_by_id({&component, 1})); }

}  // namespace throng
