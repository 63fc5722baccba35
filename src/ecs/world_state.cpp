#include "ecs/world_state.hpp"

#include <algorithm>

#include "throng/ecs/parameters.hpp"

#include "core/containers.hpp"
#include "core/fail.hpp"
#include "ecs/attachments.hpp"
#include "ecs/coherence.hpp"
#include "ecs/command_queue.hpp"
#include "ecs/destroyer.hpp"
#include "ecs/finalizers.hpp"
#include "ecs/index_core.hpp"
#include "ecs/output_queue.hpp"
#include "ecs/rules.hpp"
#include "ecs/scheduler.hpp"
#include "gpu/commands/fault_log.hpp"

namespace throng::detail::ecs {
namespace {

[[noreturn]] void rethrow_blaming(std::string_view label, const std::exception_ptr& thrown) {
  const auto nest = [&](ErrorCode code, std::string_view what) {
    std::throw_with_nested(Error(code, fmt::format("{}: {}", label, what)));
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const DeviceFault&) {
    throw;  // It names the system that made it, which need not be the one that waited.
  } catch (const Error& error) {
    nest(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    nest(ErrorCode::out_of_memory, "the host is out of memory");
  } catch (const std::exception& error) {
    nest(ErrorCode::system_failed, error.what());
  } catch (...) {
    nest(ErrorCode::system_failed, "it threw something that is not a std::exception");
  }
  std::terminate();
}

std::exception_ptr joined(const std::exception_ptr& first, const DeviceFault& fault) noexcept {
  try {
    try {
      std::rethrow_exception(first);
    } catch (const Error& error) {
      std::throw_with_nested(DeviceFault(error.code(), fmt::format("{}\n{}", error.what(), fault.what())));
    }
  } catch (const DeviceFault&) {
    return std::current_exception();
  } catch (...) {
    return std::make_exception_ptr(fault);
  }
}

}  // namespace

std::string entity_text(Entity entity) { return fmt::format("entity {}:{}", entity.index, entity.generation); }

void raise_missing(const Locator& locator, Entity entity, std::string_view component) {
  if (locator.place_of(entity) == nowhere) {
    static_cast<const WorldState&>(locator).raise_stale(entity, fmt::format("reach {} of", component));
  }
  fail(ErrorCode::not_found, "{} has no {}; add it, or ask has first", entity_text(entity), component);
}

void raise_absent(std::string_view component) {
  fail(ErrorCode::not_found, "there is no {} for this row; ask has() first", component);
}

void FirstFailure::blame(std::string_view label, const std::exception_ptr& thrown) noexcept {
  try {
    rethrow_blaming(label, thrown);
  } catch (...) {
    note(std::current_exception());
  }
}

void FirstFailure::note(const std::exception_ptr& thrown) noexcept {
  if (!failure_) {
    failure_ = thrown;
    return;
  }
  try {
    std::rethrow_exception(thrown);
  } catch (const DeviceFault& fault) {
    failure_ = joined(failure_, fault);
  } catch (...) {  // NOLINT(bugprone-empty-catch): only the first is kept.
  }
}

WorldState::WorldState(std::shared_ptr<Executor> chosen)
    : executor(chosen ? std::move(chosen) : make_executor()),
      storage(std::make_unique<Storage>(registry, arena, move_run)),
      destroyer(std::make_unique<Destroyer>(*this)),
      commands(std::make_unique<CommandQueue>(*this)),
      finalizers(std::make_unique<Finalizers>(*this)),
      outputs(std::make_unique<OutputQueue>(*this)),
      attachments(std::make_unique<Attachments>(*this)),
      scheduler(std::make_unique<Scheduler>(*this)) {
  storage->publish_to(*this);
}

WorldState::~WorldState() {
  for (Library* library : libraries) library->remove_user(*this);
}

ComponentState& WorldState::define(const ComponentType& type) {
  require_own_thread("register a component");
  depend_on(type.library);
  storage->cover(registry.size() + 1);
  ComponentState& component = registry.define(type);
  storage->publish();
  return component;
}

ComponentState* WorldState::find(const ComponentType& type) {
  if (ComponentState* component = registry.find_known(type)) return component;
  return parallel == 0 && registry.find(type.name) != nullptr ? &define(type) : registry.find(type);
}

void WorldState::check(const Filter& filter) const {
  for (const ComponentId id : filter.with) (void)registry.at(id);
  for (const ComponentId id : filter.without) (void)registry.at(id);
}

std::uint32_t WorldState::number_of_index(const AnyIndex& index) const {
  if (index.world_ != this) fail(ErrorCode::invalid_argument, "the index belongs to another world");
  (void)index_at(index.number_);
  return index.number_;
}

IndexCore& WorldState::index_at(std::uint32_t number) const {
  if (number >= indexes.size() || !indexes[number]) fail(ErrorCode::stale_handle, "the index has been removed");
  return *indexes[number];
}

void WorldState::raise_stale(Entity entity, std::string_view action) const {
  if (!entity) fail(ErrorCode::stale_handle, "cannot {} the null entity", action);
  if (is_provisional(entity)) {
    fail(ErrorCode::stale_handle, "cannot {} a provisional entity: only commands know it, until the next sync point",
         action);
  }
  const bool awaited = entity.index < slot_count && slots[entity.index].generation == entity.generation;
  fail(ErrorCode::stale_handle, "cannot {} {}: {}", action, entity_text(entity),
       awaited ? "it is not alive yet; what commands spawn appears at the next sync point"
               : "it has been destroyed, or is from another world");
}

void WorldState::require_own_thread(std::string_view action) const {
  if (parallel == 0) return;
  fail(ErrorCode::invalid_state,
       "cannot {} through the world inside a system; use its parameters, such as Commands, or have it take World&",
       action);
}

void WorldState::raise_iterating(std::string_view action) const {
  fail(ErrorCode::invalid_state, "cannot {} directly while a system or finalizer is iterating; use Commands", action);
}

void WorldState::require_idle(std::string_view action) const {
  if (running == 0 && iterating == 0) return;
  fail(ErrorCode::invalid_state, "cannot {} inside a system, rule or finalizer; do it between steps", action);
}

void WorldState::reconsider() noexcept {
  move_run.stop();
  for (Archetype* archetype : storage->archetypes()) archetype->reconsider();
}

void WorldState::depend_on(Library* library) {
  if (library == nullptr || std::ranges::find(libraries, library) != libraries.end()) return;
  reserve_more(libraries);
  library->add_user(*this);
  libraries.push_back(library);
}

void WorldState::forget(Library& library) noexcept {
  if (running == 0) commands->drop_typed();
  scheduler->systems.forget(library);
  std::erase_if(extensions, [&](const auto& extension) { return extension.library() == &library; });
  finalizers->forget(library);
  for (const auto& rule : rules) {
    if (rule->system && rule->system->body.library() == &library) rule->system->body = {};
  }
  registry.forget(library);
  storage->publish();
  reconsider();
  std::erase(libraries, &library);
  library.remove_user(*this);
}

}  // namespace throng::detail::ecs
