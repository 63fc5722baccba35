#include "ecs/components/registry.hpp"

#include <algorithm>
#include <chrono>

#include "core/containers.hpp"
#include "core/fail.hpp"
#include "ecs/schema/schema_layout.hpp"
#include "ecs/schema/serialisation.hpp"

namespace throng::detail::ecs {
namespace {

std::string_view kind_text(ComponentKind kind) {
  if (kind == ComponentKind::tag) return "a tag";
  return kind == ComponentKind::described ? "described by a schema" : "CPU-only";
}

std::string layout_difference(const ComponentState& known, const ComponentState& given) {
  if (known.kind != given.kind) return fmt::format("it is {}, not {}", kind_text(given.kind), kind_text(known.kind));
  if (known.schema) return known.schema->difference(*given.schema);
  if (known.size != given.size) return fmt::format("it takes {} bytes, not {}", given.size, known.size);
  if (known.alignment != given.alignment) {
    return fmt::format("it is aligned to {} bytes, not {}", given.alignment, known.alignment);
  }
  if (known.trivial != given.trivial)
    return given.trivial ? "it is trivially copyable" : "it is not trivially copyable";
  return {};
}

void require_same_layout(const ComponentState& known, const ComponentState& given) {
  if (const std::string difference = layout_difference(known, given); !difference.empty()) {
    fail(ErrorCode::invalid_argument,
         "component {} is known with another layout, and now {}; give it another name, or load a snapshot into a new "
         "world that has used the new type",
         known.name, difference);
  }
}

/// The same for every compiler.
std::string plain_scope(std::string_view spelled) {
  std::string scope(spelled);
  for (const std::string_view theirs : {"(anonymous namespace)", "`anonymous namespace'", "`anonymous-namespace'"}) {
    for (std::size_t at = 0; (at = scope.find(theirs)) != std::string::npos;)
      scope.replace(at, theirs.size(), "{anonymous}");
  }
  std::erase(scope, ' ');
  return scope;
}

void require_same_type(const ComponentState& known, const ComponentType& type) {
  if (const std::string scope = plain_scope(type.scope); known.scope && *known.scope != scope) {
    fail(ErrorCode::invalid_argument,
         "component {0} is a type in '{1}::' and another in '{2}::'; declare one of them with its namespace, as in "
         "THRONG_FIELDS(game::{0}, ...), or give it another name",
         known.name, known.scope->substr(0, known.scope->rfind("::")), scope.substr(0, scope.rfind("::")));
  }
  // Another library's type in an unnamed namespace may be a rebuilt copy. One of the same library cannot be.
  for (const ComponentState::Provider& provider : known.providers) {
    if (provider.library != type.library || provider.unit == type.unit) continue;
    fail(ErrorCode::invalid_argument,
         "component {} is a type in the unnamed namespace of {}, and another in that of {}; give each a name of its "
         "own, "
         "or put the one type in a named namespace",
         known.name, provider.unit, type.unit);
  }
}

/// No counter is shared by a program and its plugins, so worlds are told apart by when and where they were made.
std::uint64_t choose_first_id(const void* registry) {
  const auto now = static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  return (mix(mix(0, now), reinterpret_cast<std::uintptr_t>(registry)) | 1) << 32;
}

ComponentState state_for(const Schema& schema) {
  return {.name = schema.name(),
          .kind = ComponentKind::described,
          .size = schema.size(),
          .alignment = schema.alignment(),
          .schema = schema};
}

ComponentState state_for(const ComponentType& type) {
  if (type.schema != nullptr) return state_for(type.schema());
  return {.name = std::string(type.name),
          .kind = type.size == 0 ? ComponentKind::tag : ComponentKind::cpu_only,
          .size = type.size,
          .alignment = type.alignment,
          .trivial = type.hooks.move == nullptr};
}

std::vector<std::byte> default_bytes(const ComponentType& type) {
  std::vector<std::byte> room(type.size + type.alignment);
  void* start = room.data();
  std::size_t space = room.size();
  auto* value = static_cast<std::byte*>(std::align(type.alignment, type.size, start, space));
  type.hooks.construct(value);
  return {value, value + type.size};
}

}  // namespace

Registry::Registry(LibraryUser& world)
    : world_(world),
      first_id_(choose_first_id(this)),
      entity_column_{.name = "Entity", .size = sizeof(Entity), .alignment = alignof(Entity)},
      rebuild_(rebuild_schema) {}

void Registry::raise_foreign(ComponentId id) {
  fail(ErrorCode::invalid_argument,
       "component id {} is from another world, or from none; make filters and ids with the world that takes them",
       number_of(id));
}

ComponentState* Registry::find(std::string_view name) const noexcept {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

ComponentState* Registry::find_key(std::uint64_t key) const noexcept {
  const auto found = by_key_.find(key);
  return found != by_key_.end() ? found->second : nullptr;
}

ComponentState* Registry::find(const ComponentType& type) const {
  if (ComponentState* known = find_known(type)) return known;
  ComponentState* named = find(type.name);
  if (named == nullptr) return nullptr;
  require_same_type(*named, type);
  require_same_layout(*named, state_for(type));
  return named;
}

ComponentState& Registry::find_or_add(ComponentState wanted) {
  if (ComponentState* known = find(wanted.name)) {
    require_same_layout(*known, wanted);
    return *known;
  }
  if (wanted.name.empty()) fail(ErrorCode::invalid_argument, "a component needs a name");
  check_saved_name(wanted.name);
  wanted.id = static_cast<ComponentId>(first_id_ + size());
  if (wanted.schema) {
    wanted.schema = rebuild_(*wanted.schema);
    wanted.entity_offsets = entity_offsets_in(*wanted.schema);
    wanted.initial.resize(wanted.size);
  }
  reserve_more(components_);
  auto component = std::make_unique<ComponentState>(std::move(wanted));
  by_name_.emplace(component->name, component.get());
  return *components_.emplace_back(std::move(component));
}

ComponentState& Registry::define(const ComponentType& type) {
  const bool has_default = type.hooks.move == nullptr && type.hooks.construct != nullptr;
  std::vector<std::byte> initial = has_default ? default_bytes(type) : std::vector<std::byte>();
  if (const ComponentState* named = find(type.name)) require_same_type(*named, type);
  ComponentState::Provider offer{type.library, type.hooks, std::string(type.unit)};
  std::string scope = plain_scope(type.scope);
  ComponentState& component = find_or_add(state_for(type));
  reserve_more(component.providers);
  by_key_.emplace(type.key(), &component);

  component.scope = std::move(scope);
  if (has_default) component.initial = std::move(initial);
  if (type.library != nullptr) {
    std::erase_if(component.providers, [&](const auto& provider) { return provider.library == type.library; });
    component.providers.push_back(std::move(offer));
    component.hooks = type.hooks;
  }
  if (Cached& entry = cached_[Locator::known_at(type.fingerprint)]; entry.component == nullptr) {
    entry = {type.key(), &component};
  }
  return component;
}

ComponentState& Registry::define(const Schema& schema) { return find_or_add(state_for(schema)); }

ComponentState& Registry::define_tag(std::string_view name) { return find_or_add({.name = std::string(name)}); }

void Registry::truncate(std::size_t count) noexcept {
  for (; size() > count; components_.pop_back()) by_name_.erase(components_.back()->name);
}

void Registry::check(const Filter& filter) const {
  for (const ComponentId id : filter.with) (void)at(id);
  for (const ComponentId id : filter.without) (void)at(id);
}

void Registry::depend_on(Library* library) {
  if (library == nullptr || std::ranges::find(libraries, library) != libraries.end()) return;
  reserve_more(libraries);
  library->add_user(world_);
  libraries.push_back(library);
}

void Registry::forget(Library& library) noexcept {
  std::erase(libraries, &library);
  library.remove_user(world_);
  const auto theirs = [&](const ComponentState::Provider& provider) { return provider.library == &library; };
  for (const auto& component : components_) {
    if (std::ranges::none_of(component->providers, theirs)) continue;
    std::erase_if(component->providers, theirs);
    component->hooks = component->providers.empty() ? Hooks{} : component->providers.back().hooks;
    // The next library may be loaded at the same address, and so have the same key.
    std::erase_if(by_key_, [&](const auto& entry) { return entry.second == component.get(); });
    for (Cached& entry : cached_) {
      if (entry.component == component.get()) entry = {};
    }
  }
}

}  // namespace throng::detail::ecs
