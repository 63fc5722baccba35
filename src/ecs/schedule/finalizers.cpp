#include "ecs/schedule/finalizers.hpp"

#include "core/containers.hpp"
#include "core/fail.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::size_t max_watched = 64;

std::uint64_t watched_bit(const ChangeGroup& group, ComponentId id) {
  const std::vector<ComponentState*>& watched = group.finalizer.watched;
  const auto found = std::ranges::find(watched, id, &ComponentState::id);
  if (found == watched.end()) {
    fail(ErrorCode::invalid_argument, "{} is not watched; name it in add_finalizer",
         group.storage.registry.at(id).name);
  }
  return std::uint64_t{1} << (found - watched.begin());
}

}  // namespace

void Finalizers::add(std::string_view name, std::span<const ComponentId> watched, Closure<AnyChanges> body) {
  storage_.activity.require_idle("add a finalizer");
  if (name.empty()) fail(ErrorCode::invalid_argument, "a finalizer needs a name");
  Finalizer finalizer{.name = std::string(name), .label = fmt::format("finalizer '{}'", name)};
  for (const ComponentId id : watched) include(finalizer.watched, storage_.registry.at(id), true);
  if (finalizer.watched.empty() || finalizer.watched.size() > max_watched) {
    fail(ErrorCode::invalid_argument, "{} watches {} components, and must watch from 1 to {}", finalizer.label,
         finalizer.watched.size(), max_watched);
  }
  storage_.registry.depend_on(body.library());
  finalizer.body = std::move(body);
  try {
    reserve_more(finalizers_);
    for (ComponentState* component : finalizer.watched) {
      include(storage_.registry.watched, *component, true);
      if (!component->journal) component->journal = std::make_unique<Journal>(*component);
    }
  } catch (...) {
    close_unwatched_journals();
    throw;
  }
  if (const auto old = std::ranges::find(finalizers_, name, &Finalizer::name); old != finalizers_.end()) {
    *old = std::move(finalizer);
  } else {
    finalizers_.push_back(std::move(finalizer));
  }
  close_unwatched_journals();
}

void Finalizers::remove(std::string_view name) {
  storage_.activity.require_idle("remove a finalizer");
  const auto finalizer = std::ranges::find(finalizers_, name, &Finalizer::name);
  if (finalizer == finalizers_.end()) fail(ErrorCode::not_found, "there is no finalizer '{}'", name);
  finalizers_.erase(finalizer);
  close_unwatched_journals();
}

void Finalizers::close_unwatched_journals() noexcept {
  std::erase_if(storage_.registry.watched, [this](ComponentState* component) {
    const auto watches = [&](const Finalizer& finalizer) {
      return std::ranges::count(finalizer.watched, component) != 0;
    };
    if (std::ranges::none_of(finalizers_, watches)) component->journal.reset();
    return !component->journal;
  });
  storage_.roles_changed();
}

void Finalizers::forget(const Library& library) noexcept {
  for (Finalizer& finalizer : finalizers_) {
    if (finalizer.body.library() == &library) finalizer.body = {};
  }
}

std::string_view Finalizers::pending_component() const noexcept {
  for (const ComponentState* component : storage_.registry.watched) {
    if (!component->journal->empty()) return component->name;
  }
  return {};
}

void Finalizers::drop_pending() noexcept {
  for (const ComponentState* component : storage_.registry.watched) {
    component->journal->clear_notes();
    component->journal->clear_removed_values();
  }
}

/// Merges the journals into one entry an entity, and sorts those into groups.
void Finalizers::gather(Finalizer& finalizer) {
  std::vector<Finalizer::Entry>& entries = finalizer.entries;
  entries.clear();
  for (std::size_t i = 0; finalizer.body && i < finalizer.watched.size(); ++i) {
    for (const Journal::Change& change : finalizer.watched[i]->journal->changes()) {
      const auto bit = [i](bool set) { return std::uint64_t{set} << i; };
      const bool destroyed = storage_.place_of(change.entity) == nowhere;
      entries.push_back({{destroyed, bit(change.removed), bit(change.added), bit(change.changed)}, change.entity});
    }
  }
  if (finalizer.watched.size() > 1) std::ranges::sort(entries, {}, &Finalizer::Entry::entity);
  std::size_t kept = 0;
  for (const Finalizer::Entry entry : entries) {
    if (kept == 0 || entries[kept - 1].entity != entry.entity) entries[kept++] = entry;
    Finalizer::Kind& kind = entries[kept - 1].kind;
    kind.removed |= entry.kind.removed;
    kind.added |= entry.kind.added;
    kind.changed |= entry.kind.changed;
  }
  entries.resize(kept);
  std::ranges::sort(entries);
  finalizer.entities.resize(kept);
  std::ranges::transform(entries, finalizer.entities.begin(), &Finalizer::Entry::entity);
  if (kept == 0) return;
  finalizer.buffer = commands_.open(1, CommandBuffer::Mode::lasting, commands_.take_order(1), finalizer.label);
}

void Finalizers::deliver(const Finalizer& finalizer) {
  const DepthScope running(storage_.activity.running);
  const DepthScope iterating(storage_.activity.iterating);
  const CallerScope calling(storage_.activity.caller, finalizer.label);
  const std::vector<Finalizer::Entry>& entries = finalizer.entries;
  for (std::size_t first = 0, end = 0; first < entries.size(); first = end) {
    while (end < entries.size() && entries[end].kind == entries[first].kind) ++end;
    const ChangeGroup group{storage_,
                            commands_.buffer(finalizer.buffer),
                            finalizer,
                            entries[first].kind,
                            {&finalizer.entities[first], end - first}};
    outputs_.log.move_on(finalizer.label);
    finalizer.body(AnyChanges(group));
  }
}

void Finalizers::run(FirstFailure& failure) {
  for (const ComponentState* component : storage_.registry.watched) component->journal->settle();
  for (Finalizer& finalizer : finalizers_) gather(finalizer);
  for (const ComponentState* component : storage_.registry.watched) component->journal->clear_notes();
  for (const Finalizer& finalizer : finalizers_) {
    const OutputQueue::Mark before = outputs_.mark();
    try {
      deliver(finalizer);
    } catch (...) {
      failure.blame(finalizer.label, std::current_exception());
      outputs_.drop_commands_since(before);
      commands_.buffer(finalizer.buffer).drop();
    }
  }
  // Finalizers cannot remove anything directly, so none of these values is for the next round.
  for (const ComponentState* component : storage_.registry.watched) component->journal->clear_removed_values();
}

}  // namespace throng::detail::ecs

namespace throng {

using namespace detail::ecs;

std::span<const Entity> AnyChanges::entities() const noexcept { return group_->entities; }
bool AnyChanges::destroyed() const noexcept { return group_->kind.destroyed; }
bool AnyChanges::added(ComponentId component) const {
  return (group_->kind.added & watched_bit(*group_, component)) != 0;
}

bool AnyChanges::removed(ComponentId component) const {
  return (group_->kind.removed & watched_bit(*group_, component)) != 0;
}

bool AnyChanges::changed(ComponentId component) const {
  return (group_->kind.changed & watched_bit(*group_, component)) != 0;
}

std::span<const std::byte> AnyChanges::removed_bytes(Entity entity, ComponentId component) const {
  (void)watched_bit(*group_, component);
  const ComponentState& watched = group_->storage.registry.at(component);
  const Journal::Change* change = watched.journal->find_removal(entity);
  if (change == nullptr) {
    detail::fail(ErrorCode::not_found, "{} was not removed from {}; ask removed first", watched.name,
                 entity_text(entity));
  }
  return watched.journal->removed_value(*change);
}

ComponentId AnyChanges::id_of(const ComponentType& type) const { return group_->storage.intern(type).id; }
CommandBuffer& AnyChanges::buffer() const noexcept { return group_->commands; }

}  // namespace throng
