#include "throng/ecs/any_world.hpp"

#include <array>

#include "core/fail.hpp"
#include "ecs/coherence.hpp"
#include "ecs/command_queue.hpp"
#include "ecs/fetch.hpp"
#include "ecs/finalizers.hpp"
#include "ecs/output_queue.hpp"
#include "ecs/rows.hpp"
#include "ecs/scheduler.hpp"

namespace throng {

using namespace detail::ecs;
using detail::fail;

namespace {

/// Calls `use(with, without)` with the terms as ids, registering nothing, unless no entity can pass them.
void with_filter_of(WorldState& world, std::span<const Term> terms,
                    FunctionRef<void(std::span<const ComponentId>, std::span<const ComponentId>)> use) {
  if (terms.size() > max_terms) fail(ErrorCode::limit_exceeded, "a filter by types can name {} components", max_terms);
  std::array<ComponentId, max_terms> ids;
  std::size_t with_end = 0;
  std::size_t without_first = max_terms;
  for (const Term& term : terms) {
    const ComponentState* component = world.find(*term.type);
    if (component == nullptr && term.role == Role::has) return;
    if (component != nullptr) ids[term.role == Role::has ? with_end++ : --without_first] = component->id;
  }
  use(std::span(ids).first(with_end), std::span(ids).subspan(without_first));
}

/// Null if the entity is dead or lacks the component.
const std::byte* value_if_any(WorldState& world, Entity entity, const ComponentState* component) {
  const std::uint32_t place = world.place_of(entity);
  if (component == nullptr || place == nowhere) return nullptr;
  const RowAt at = world.storage->at(place);
  const std::uint32_t column = at.chunk->archetype->column_of(component->id);
  if (column == Archetype::absent) return nullptr;
  fetch_value(world, at, column, "get");
  return read_value(at, column);
}

WorldOptions sharing_executor(Context& context, WorldOptions options) {
  if (!options.executor) options.executor = detail::gpu_of(context).options.executor;
  return options;
}

}  // namespace

AnyWorld::AnyWorld(const WorldOptions& options)
    : state_(std::make_unique<WorldState>(options.executor)), locator_(state_.get()) {
  state_->owner = this;
  state_->seed = options.seed;
}

AnyWorld::AnyWorld(Context& context, const WorldOptions& options) : AnyWorld(sharing_executor(context, options)) {
  state_->coherence = std::make_unique<Coherence>(*state_, context);
}

AnyWorld::AnyWorld(AnyWorld&& other) noexcept { *this = std::move(other); }

AnyWorld& AnyWorld::operator=(AnyWorld&& other) noexcept {
  state_ = std::move(other.state_);
  other.locator_ = nullptr;
  locator_ = state_.get();
  if (state_) state_->owner = this;
  return *this;
}

AnyWorld::~AnyWorld() = default;

ComponentId AnyWorld::id_of(const Type& type) { return state_->intern(type).id; }

ComponentId AnyWorld::component(const Schema& schema) {
  state_->require_own_thread("register a component");
  state_->storage->cover(state_->registry.size() + 1);
  return state_->registry.define(schema).id;
}

ComponentId AnyWorld::tag(std::string_view name) {
  state_->require_own_thread("register a component");
  state_->storage->cover(state_->registry.size() + 1);
  return state_->registry.define_tag(name).id;
}

std::optional<ComponentId> AnyWorld::find_component(std::string_view name) const {
  const ComponentState* component = state_->registry.find(name);
  return component != nullptr ? std::optional(component->id) : std::nullopt;
}

std::uint32_t AnyWorld::size() const noexcept { return state_->storage->count({}, {}); }

bool AnyWorld::has(Entity entity, ComponentId component) const {
  (void)state_->registry.at(component);
  const std::uint32_t place = state_->place_of(entity);
  return place != nowhere && state_->storage->at(place).chunk->archetype->has(component);
}

bool AnyWorld::has_list(Entity entity, const List& list) const {
  return contains(entity) && std::ranges::all_of(list.types, [&](const Type* type) {
           const ComponentState* component = state_->find(*type);
           return component != nullptr && has(entity, component->id);
         });
}

Filter AnyWorld::filter_of(Terms terms) {
  Filter filter;
  for (const Term& term : terms) (term.role == Role::has ? filter.with : filter.without).push_back(id_of(*term.type));
  return filter;
}

std::uint32_t AnyWorld::count(const Filter& filter) const {
  state_->check(filter);
  return state_->storage->count(filter.with, filter.without);
}

std::uint32_t AnyWorld::count_terms(Terms terms) const {
  std::uint32_t total = 0;
  with_filter_of(*state_, terms, [&](auto with, auto without) { total = state_->storage->count(with, without); });
  return total;
}

std::vector<Entity> AnyWorld::select(const Filter& filter) const {
  state_->check(filter);
  std::vector<Entity> entities;
  state_->storage->select(filter.with, filter.without, entities);
  return entities;
}

std::vector<Entity> AnyWorld::select_terms(Terms terms) const {
  std::vector<Entity> entities;
  with_filter_of(*state_, terms, [&](auto with, auto without) { state_->storage->select(with, without, entities); });
  return entities;
}

const void* AnyWorld::find_value(Entity entity, const Type& type) const {
  return value_if_any(*state_, entity, state_->find(type));
}

const void* AnyWorld::get_value(Entity entity, const Type& type) const {
  const void* value = find_value(entity, type);
  if (value == nullptr) raise_missing(*state_, entity, type.name);
  return value;
}

std::span<const std::byte> AnyWorld::get_bytes(Entity entity, ComponentId component) const {
  const ComponentState& known = state_->registry.at(component);
  known.require_bytes(known.size);
  const std::byte* value = value_if_any(*state_, entity, &known);
  if (value == nullptr) raise_missing(*state_, entity, known.name);
  return {value, known.size};
}

void* AnyWorld::edit_value(Entity entity, const Type& type) {
  WorldState& world = *state_;
  world.require_own_thread("edit a component");
  const ComponentState& component = world.intern(type);
  if (!has(entity, component.id)) raise_missing(world, entity, type.name);
  component.require_by_hand("set");
  if (component.reference) {
    fail(ErrorCode::invalid_argument, "{} is a reference, so it cannot be edited in place; use set", component.name);
  }
  world.begin_plan();
  expect_writes(world, component, 1);
  const RowAt at = world.storage->row_of_entity(entity.index);
  component.require_unlocked(*at.chunk->archetype, "edit");
  const std::uint32_t column = at.chunk->archetype->column_of(component.id);
  fetch_value(world, at, column, "edit");
  return write_value(world, at, column, {0, component.size});
}

void AnyWorld::trim() {
  state_->require_no_iteration("trim");
  if (state_->coherence) state_->coherence->forget_empty_chunks();
  state_->storage->trim();
  // The arena gives back what has been empty at two calls in a row.
  state_->arena.trim();
  state_->arena.trim();
}

CommandBuffer& AnyWorld::command_buffer() { return state_->commands->direct(); }

std::span<const std::byte> AnyWorld::events_of(const Type& type) const {
  state_->require_own_thread("read events");
  const ComponentState* component = state_->find(type);
  if (component == nullptr) return {};
  // An `each` that no system called is a part of the program's own code.
  return state_->outputs->log.read(*component, state_->caller == "each" ? std::string_view() : state_->caller);
}

WorldState& detail::ecs::state_of(const AnyWorld& world) noexcept { return *world.state_; }

void AnyWorld::run_body(const Signature& signature, SystemBody body, const SystemOptions& options, bool in_order) {
  state_->scheduler->run_now(signature, std::move(body), options, in_order);
}

void AnyWorld::add_system_body(std::string_view name, const Signature& signature, SystemBody body,
                               const SystemOptions& options) {
  state_->scheduler->systems.add(name, signature, std::move(body), options);
}

void AnyWorld::add_finalizer_body(std::string_view name, std::span<const ComponentId> watched,
                                  Closure<AnyChanges> body) {
  state_->finalizers->add(name, watched, std::move(body));
}

void AnyWorld::remove_system(std::string_view name) { state_->scheduler->systems.remove(name); }
void AnyWorld::remove_finalizer(std::string_view name) { state_->finalizers->remove(name); }
void AnyWorld::step(std::string_view schedule) { state_->scheduler->step(schedule); }
std::uint64_t AnyWorld::tick() const noexcept { return state_->tick; }
std::uint64_t AnyWorld::seed() const noexcept { return state_->seed; }

void AnyWorld::reseed(std::uint64_t seed) {
  state_->require_own_thread("reseed");
  state_->seed = seed;
}

void AnyWorld::run_system(std::string_view name) { state_->scheduler->run_named(name); }

void AnyWorld::sync() {
  state_->require_idle("sync");
  FirstFailure failure;
  state_->scheduler->sync(failure);
  failure.rethrow();
}

Result<> AnyWorld::try_step(std::string_view schedule) {
  return detail::attempt([&] { step(schedule); });
}

Result<> AnyWorld::try_sync() {
  return detail::attempt([&] { sync(); });
}

}  // namespace throng
