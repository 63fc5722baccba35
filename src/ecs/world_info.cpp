// What a world tells tools about itself.
#include "throng/ecs/any_world.hpp"

#include "ecs/coherence.hpp"
#include "ecs/rules.hpp"
#include "ecs/scheduler.hpp"

namespace throng {

using namespace detail::ecs;

namespace {

std::vector<ComponentId> ids_of(const ComponentSet& components) {
  std::vector<ComponentId> ids(components.size());
  std::ranges::transform(components, ids.begin(), &ComponentState::id);
  return ids;
}

std::optional<ColumnInfo> resource_info(const ResourceValue* resource) {
  if (resource == nullptr) return std::nullopt;
  const Column& column = resource->column;
  return ColumnInfo{column.component().id, column.device_bytes(), resource->cell.ahead ? 1u : 0u,
                    column.has_marks(0) ? 1u : 0u, column.lost};
}

std::vector<ColumnInfo> columns_of(const Archetype& archetype) {
  std::vector<ColumnInfo> all;
  for (const Column& column : std::span(archetype.columns).subspan(1)) {
    all.push_back({column.component().id, column.device_bytes(), column.pages_ahead, 0, column.lost});
    for (const auto& chunk : archetype.used_chunks()) all.back().cpu_ahead += column.has_marks(chunk->page) ? 1u : 0u;
  }
  return all;
}

}  // namespace

ComponentInfo AnyWorld::info(ComponentId component) const {
  const ComponentState& known = state_->registry.at(component);
  const std::unique_ptr<ResourceValue>& resource = state_->storage->of(known).resource;
  return {known.id,
          known.name,
          known.kind,
          known.size,
          known.schema,
          known.reference,
          known.rule != nullptr ? known.rule->name : "",
          resource_info(resource.get())};
}

std::vector<ComponentId> AnyWorld::components() const {
  std::vector<ComponentId> ids(state_->registry.size());
  for (std::size_t number = 0; number < ids.size(); ++number) ids[number] = state_->registry[number].id;
  return ids;
}

std::vector<ComponentId> AnyWorld::components(Entity entity) const {
  return ids_of(state_->locate(entity, "list the components of").chunk->archetype->components);
}

std::vector<ArchetypeInfo> AnyWorld::archetypes() const {
  if (state_->coherence && state_->parallel == 0) state_->coherence->notice_loss();
  std::vector<ArchetypeInfo> all;
  for (const Archetype* archetype : state_->storage->archetypes()) {
    if (archetype->chunks.empty()) continue;
    all.push_back({ids_of(archetype->components), archetype->size, archetype->chunk_rows()});
    for (const Column& column : archetype->columns) all.back().cpu_bytes += column.cpu_bytes();
    all.back().columns = columns_of(*archetype);
  }
  return all;
}

std::vector<SystemInfo> AnyWorld::systems() const {
  state_->require_own_thread("list systems");
  std::vector<SystemInfo> all;
  for (const auto& system : state_->scheduler->systems.all()) {
    all.push_back({system->name, system->schedule, system->stage, static_cast<bool>(system->body),
                   system->on_device ? on_gpu : on_cpu});
  }
  return all;
}

}  // namespace throng
