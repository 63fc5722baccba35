// The calls of `AnyWorld` that read and change entities and resources. The commonest changes have short cuts here,
// where all of a world's parts are at fixed offsets from one pointer.

#include "throng/ecs/any_world.hpp"

#include "core/fail.hpp"
#include "ecs/device/row_mirroring.hpp"
#include "ecs/structure/edges.hpp"
#include "ecs/world/world_state.hpp"

namespace throng {

using namespace detail::ecs;
using detail::fail;

namespace {

/// Calls `use(with, without)` with the terms as ids, registering nothing, unless no entity can pass them.
void with_filter_of(Storage& storage, std::span<const Term> terms,
                    FunctionRef<void(std::span<const ComponentId>, std::span<const ComponentId>)> use) {
  if (terms.size() > max_terms) fail(ErrorCode::limit_exceeded, "a filter by types can name {} components", max_terms);
  std::array<ComponentId, max_terms> ids;
  std::size_t with_end = 0;
  std::size_t without_first = max_terms;
  for (const Term& term : terms) {
    const ComponentState* component = storage.find_component(*term.type);
    if (component == nullptr && term.role == Role::has) return;
    if (component != nullptr) ids[term.role == Role::has ? with_end++ : --without_first] = component->id;
  }
  use(std::span(ids).first(with_end), std::span(ids).subspan(without_first));
}

/// Null if the entity is dead or lacks the component.
const std::byte* value_if_any(WorldState& world, Entity entity, const ComponentState* component) {
  world.storage.catch_up("get");
  const std::uint32_t place = world.storage.place_of(entity);
  if (component == nullptr || place == nowhere) return nullptr;
  const RowAt at = world.storage.at(place);
  const std::uint32_t column = at.chunk->archetype->column_of(component->id);
  if (column == Archetype::absent) return nullptr;
  fetch_value(world.coherence.get(), at, column, "get");
  return at.value(column);
}

void copy_given(const Edge& edge, RowAt at, void* const* values) noexcept {
  const Cell* cells = at.chunk->cells.data();
  for (const auto [from, to, size] : edge.given) {
    copy_fresh_value(cells[to].data + at.row * size, static_cast<const std::byte*>(values[from]), size);
  }
}

[[gnu::always_inline]] inline void add_or_remove(WorldState& world, Entity entity, Verb verb, const ComponentList& list,
                                                 void* const* values) {
  if (world.activity.iterating == 0 &&
      world.move_run.continues(world.storage, edge_key(verb, list), world.storage.place_of(entity))) {
    return world.move_run.reserve_and_take(world.storage, entity, values);
  }
  world.storage.catch_up(verb == Verb::add ? "add" : "remove");
  world.changes.change_entity(entity, verb, list, values);
}

[[noreturn]] void raise_unset(std::string_view resource) {
  fail(ErrorCode::not_found, "the resource {} is not set; call set_resource first", resource);
}

}  // namespace

std::uint32_t AnyWorld::size() const {
  state_->storage.catch_up("size");
  return state_->storage.count({}, {});
}

bool AnyWorld::contains_after_catching_up(Entity entity) const {
  state_->storage.catch_up("contains");
  return state_->storage.place_of(entity) != nowhere;
}

bool AnyWorld::has(Entity entity, ComponentId component) const {
  state_->storage.catch_up("has");
  (void)state_->registry.at(component);
  const std::uint32_t place = state_->storage.place_of(entity);
  return place != nowhere && state_->storage.at(place).chunk->archetype->has(component);
}

bool AnyWorld::has_list(Entity entity, const List& list) const {
  return contains(entity) && std::ranges::all_of(list.types, [&](const Type* type) {
           const ComponentState* component = state_->storage.find_component(*type);
           return component != nullptr && has(entity, component->id);
         });
}

Filter AnyWorld::filter_of(Terms terms) {
  Filter filter;
  for (const Term& term : terms) (term.role == Role::has ? filter.with : filter.without).push_back(id_of(*term.type));
  return filter;
}

std::uint32_t AnyWorld::count(const Filter& filter) const {
  state_->storage.catch_up("count");
  state_->registry.check(filter);
  return state_->storage.count(filter.with, filter.without);
}

std::uint32_t AnyWorld::count_terms(Terms terms) const {
  state_->storage.catch_up("count");
  std::uint32_t total = 0;
  with_filter_of(state_->storage, terms,
                 [&](auto with, auto without) { total = state_->storage.count(with, without); });
  return total;
}

std::vector<Entity> AnyWorld::select(const Filter& filter) const {
  state_->storage.catch_up("select");
  state_->registry.check(filter);
  std::vector<Entity> entities;
  state_->storage.select(filter.with, filter.without, entities);
  return entities;
}

std::vector<Entity> AnyWorld::select_terms(Terms terms) const {
  state_->storage.catch_up("select");
  std::vector<Entity> entities;
  with_filter_of(state_->storage, terms,
                 [&](auto with, auto without) { state_->storage.select(with, without, entities); });
  return entities;
}

const void* AnyWorld::find_value(Entity entity, const Type& type) const {
  return value_if_any(*state_, entity, state_->storage.find_component(type));
}

const void* AnyWorld::get_value(Entity entity, const Type& type) const {
  const void* value = find_value(entity, type);
  if (value == nullptr) raise_missing(state_->storage, entity, type.name);
  return value;
}

std::span<const std::byte> AnyWorld::get_bytes(Entity entity, ComponentId component) const {
  const ComponentState& known = state_->registry.at(component);
  known.require_bytes(known.size);
  const std::byte* value = value_if_any(*state_, entity, &known);
  if (value == nullptr) raise_missing(state_->storage, entity, known.name);
  return {value, known.size};
}

void* AnyWorld::edit_value(Entity entity, const Type& type) {
  WorldState& world = *state_;
  world.activity.require_own_thread("edit a component");
  const ComponentState& component = world.storage.intern(type);
  if (!has(entity, component.id)) raise_missing(world.storage, entity, type.name);
  component.require_by_hand("set");
  if (component.reference) {
    fail(ErrorCode::invalid_argument, "{} is a reference, so it cannot be edited in place; use set", component.name);
  }
  world.storage.begin_plan();
  world.storage.expect_writes(component, 1);
  const RowAt at = world.storage.row_of_entity(entity.index);
  at.chunk->archetype->require_unlocked(component, "edit");
  const std::uint32_t column = at.chunk->archetype->column_of(component.id);
  fetch_value(world.coherence.get(), at, column, "edit");
  return write_value(world.storage, at, column, {0, component.size});
}

void AnyWorld::trim() {
  state_->activity.require_no_iteration("trim");
  state_->coherence ? state_->coherence->rows.trim("trim") : state_->storage.trim();
  // The arena gives back what has been empty at two calls in a row.
  state_->arena.trim();
  state_->arena.trim();
}

Entity AnyWorld::spawn_values(const List& list, void* const* values) {
  state_->storage.catch_up("spawn");
  WorldState& world = *state_;
  world.activity.require_no_iteration("spawn");
  Storage& storage = world.storage;
  const Edge& edge = edge_from(world.storage, storage.root(), Verb::add, list);
  storage.reserve_entities(1);
  if (!edge.plain) return world.changes.take_edge({}, nullptr, edge, values);

  expect_rows(world.storage, world.coherence.get(), *edge.to, std::size_t{edge.to->size} + 1);
  const Entity entity = storage.entities.take();
  const RowAt at = append_row(world.storage, *edge.to, storage.entities[entity.index]);
  at.chunk->entities()[at.row] = entity;
  copy_given(edge, at, values);
  if (edge.to->mirrored) mirror_new_row(world.storage, at);
  ++world.storage.revision;
  return entity;
}

void AnyWorld::spawn_sources(std::size_t count, Entity* entities, const List& list, const ValueSource* sources) {
  state_->storage.catch_up("spawn");
  state_->activity.require_no_iteration("spawn");
  const Edge& edge = edge_from(state_->storage, state_->storage.root(), Verb::add, list);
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
  state_->changes.spawn_in_bulk(count, entities, edge, fill);
}

void AnyWorld::spawn_bytes(std::span<Entity> entities, std::span<const ComponentId> components,
                           std::span<const std::span<const std::byte>> values) {
  state_->storage.catch_up("spawn");
  state_->activity.require_no_iteration("spawn");
  if (values.size() != components.size()) {
    fail(ErrorCode::invalid_argument, "{} components are given, with values for {}", components.size(), values.size());
  }
  const Edge& edge = edge_from(state_->storage, state_->storage.root(), Verb::add, list_by_id(components));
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
  state_->changes.spawn_in_bulk(entities.size(), entities.data(), edge, fill);
}

void AnyWorld::add_values(Entity entity, const List& list, void* const* values) {
  add_or_remove(*state_, entity, Verb::add, list, values);
}

void AnyWorld::remove_list(Entity entity, const List& list) {
  add_or_remove(*state_, entity, Verb::remove, list, nullptr);
}

void AnyWorld::set_values(Entity entity, const List& list, void* const* values) {
  state_->storage.catch_up("set");
  WorldState& world = *state_;
  world.activity.require_own_thread("set a component");
  const RowAt at = world.storage.locate(entity, "set a component of");
  Archetype& archetype = *at.chunk->archetype;
  const Edge& edge = edge_from(world.storage, archetype, Verb::set, list);
  for (const ComponentState* component : edge.components) {
    if (!archetype.has(component->id)) raise_missing(world.storage, entity, component->name);
  }
  if (!edge.plain) return void(world.changes.take_edge(entity, &archetype, edge, values));
  copy_given(edge, at, values);
  for (const Edge::Copy copy : edge.given) {
    Cell& cell = at.chunk->cells[copy.to];
    cell.written = world.storage.clock;
    mark_value(at, cell);
  }
}

void AnyWorld::add_bytes(Entity entity, ComponentId component, std::span<const std::byte> value) {
  state_->activity.require_no_iteration("add a component");
  state_->registry.at(component).require_bytes(value.size());
  // The value may be the world's own, from a row that is about to move.
  state_->bytes.assign(value.begin(), value.end());
  void* const data = state_->bytes.data();
  add_values(entity, list_by_id({&component, 1}), &data);
}

void AnyWorld::patch_bytes(Entity entity, ComponentId component, std::uint32_t offset,
                           std::span<const std::byte> bytes) {
  WorldState& world = *state_;
  world.activity.require_own_thread("set a component");
  const ComponentState& patched = world.registry.at(component);
  patched.require_bytes(patched.size);
  if (!has(entity, component)) raise_missing(world.storage, entity, patched.name);
  patched.require_by_hand("set");
  if (offset > patched.size || bytes.size() > patched.size - offset) {
    fail(ErrorCode::out_of_range, "{} takes {} bytes, so {} from byte {} do not fit", patched.name, patched.size,
         bytes.size(), offset);
  }
  if ((offset % 4 != 0 || bytes.size() % 4 != 0) && !patched.schema->has_narrow_numbers()) {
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
  world.storage.begin_plan();
  world.storage.expect_writes(patched, 1);
  const RowAt at = world.storage.row_of_entity(entity.index);
  at.chunk->archetype->require_unlocked(patched, "patch_bytes");
  const ByteRange part{offset, static_cast<std::uint32_t>(bytes.size())};
  std::memmove(write_value(world.storage, at, at.chunk->archetype->column_of(component), part) + offset, bytes.data(),
               part.size);
}

void AnyWorld::remove(Entity entity, ComponentId component) { remove_list(entity, list_by_id({&component, 1})); }

void AnyWorld::destroy(Entity entity) {
  state_->storage.catch_up("destroy");
  WorldState& world = *state_;
  world.activity.require_no_iteration("destroy");
  const RowAt at = world.storage.locate(entity, "destroy");
  bool simple = at.chunk->archetype->plain;
  for (const ComponentState* reference : world.registry.references) {
    simple = simple && world.storage.of(*reference).links.first_holder(entity.index) == Links::none;
  }
  if (!simple) return world.destroyer.destroy({&entity, 1});
  const bool mirrored = at.chunk->archetype->mirrored;
  if (mirrored && world.coherence->any_ahead()) world.coherence->transfers.mover.reserve(at.chunk->cells.size());
  const RowAt last = close_plain_gap(world.storage, at);
  world.storage.entities.release(entity.index);
  ++world.storage.revision;
  if (!mirrored || (!world.storage.device_slots && try_mirror_closed_gap(at, last))) return;
  world.storage.mark_slot(entity.index);
  mirror_closed_gap(*world.coherence, at, last);
}

void AnyWorld::destroy(std::span<const Entity> entities) {
  state_->storage.catch_up("destroy");
  state_->activity.require_no_iteration("destroy");
  state_->destroyer.destroy(entities);
}

void AnyWorld::destroy_all(const Filter& filter) {
  state_->storage.catch_up("destroy");
  state_->activity.require_no_iteration("destroy");
  state_->registry.check(filter);
  state_->destroyer.destroy_all(filter);
}

Result<> AnyWorld::try_destroy(Entity entity) {
  return detail::attempt([&] { destroy(entity); });
}

Holders AnyWorld::holders(ComponentId reference, Entity target) const {
  const ComponentState& component = state_->registry.at(reference);
  require_reference(&component, component.name);
  if (!contains(target)) return {};
  const Links& links = state_->storage.of(component).links;
  return {state_->storage, links.data(), links.first_holder(target.index)};
}

Holders AnyWorld::holders_of(const Type& type, Entity target) const {
  const ComponentState* component = state_->storage.find_component(type);
  require_reference(component, type.name);
  return holders(component->id, target);
}

void AnyWorld::set_resource_value(const Type& type, void* value) {
  state_->activity.require_own_thread("set a resource");
  put_resource(state_->storage, state_->coherence.get(), state_->storage.intern(type), value);
}

void AnyWorld::set_resource_bytes(ComponentId component, std::span<const std::byte> value) {
  state_->activity.require_own_thread("set a resource");
  ComponentState& known = state_->registry.at(component);
  if (known.size == 0) fail(ErrorCode::invalid_argument, "{} is a tag, and a resource needs a value", known.name);
  known.require_bytes(value.size());
  put_resource(state_->storage, state_->coherence.get(), known, const_cast<std::byte*>(value.data()));
}

const void* AnyWorld::find_resource_value(const Type& type) const {
  return resource_if_any(state_->storage, state_->coherence.get(), state_->storage.find_component(type), "resource");
}

const void* AnyWorld::get_resource(const Type& type) const {
  const void* value = find_resource_value(type);
  if (value == nullptr) raise_unset(type.name);
  return value;
}

void* AnyWorld::edit_resource_value(const Type& type) {
  state_->activity.require_own_thread("edit a resource");
  if (resource_if_any(state_->storage, state_->coherence.get(), state_->storage.find_component(type),
                      "edit_resource") == nullptr)
    raise_unset(type.name);
  return state_->storage.of(state_->storage.intern(type)).resource->write();
}

std::span<const std::byte> AnyWorld::resource_bytes(ComponentId component) const {
  const ComponentState& known = state_->registry.at(component);
  known.require_bytes(known.size);
  const std::byte* value = resource_if_any(state_->storage, state_->coherence.get(), &known, "resource");
  return {value, value != nullptr ? known.size : 0};
}

void AnyWorld::remove_resource(ComponentId component) {
  state_->activity.require_no_iteration("remove a resource");
  const ComponentState& known = state_->registry.at(component);
  if (!state_->storage.of(known).resource) return;
  known.require_code();
  erase_resource(state_->storage, state_->coherence.get(), known);
}

}  // namespace throng
