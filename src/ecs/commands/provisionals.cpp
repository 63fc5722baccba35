#include "ecs/commands/provisionals.hpp"

#include <algorithm>

#include "ecs/device/fetch.hpp"
#include "ecs/structure/rows.hpp"

namespace throng::detail::ecs {
namespace {

/// Calls `visit(chunk, column)` for each chunk whose values of the component may have changed since `clock`.
template <class Visit>
void for_each_chunk_written_since(Storage& storage, const ComponentState& component, std::uint64_t clock,
                                  Visit&& visit) {
  for (Archetype* archetype : storage.of(component).archetypes) {
    const std::uint32_t column = archetype->column_of(component.id);
    for (const auto& chunk : archetype->used_chunks()) {
      if (std::max(chunk->arrived, chunk->cells[column].written) >= clock) visit(*chunk, column);
    }
  }
}

/// A reference is only ever set to a real entity.
bool can_hold_provisionals(const ComponentState& component) noexcept {
  return !component.entity_offsets.empty() && !component.reference;
}

}  // namespace

void Provisionals::collect(std::span<CommandBuffer* const> buffers) {
  groups_.clear();
  stored_since_ = never;
  for (const CommandBuffer* buffer : buffers) {
    std::span<const Entity> rest = buffer->spawned;
    for (const auto& [generation, count] : buffer->spawn_groups) {
      groups_.push_back({generation, buffer, rest.first(count)});
      rest = rest.subspan(count);
    }
    if (!buffer->spawn_groups.empty()) stored_since_ = std::min(stored_since_, buffer->stores_entities_since);
  }
  if (!std::ranges::is_sorted(groups_, {}, &Group::generation)) std::ranges::sort(groups_, {}, &Group::generation);
}

/// Generations wrap, so output that has been on its way for very long can share one with another's.
Entity Provisionals::find(Entity provisional, const CommandBuffer* giver) const noexcept {
  const auto same = std::ranges::equal_range(groups_, provisional.generation, {}, &Group::generation);
  if (same.empty()) return provisional;
  const auto own = std::ranges::find(same, giver, &Group::buffer);
  const std::span<const Entity> spawned = (own != same.end() ? own : same.begin())->spawned;
  const std::uint32_t position = provisional_position(provisional);
  return position < spawned.size() ? spawned[position] : provisional;
}

void Provisionals::resolve_fields(const ComponentState& type, void* value, const CommandBuffer* giver) const noexcept {
  for (const std::uint32_t offset : type.entity_offsets) {
    const Entity real = resolve(entity_in(value, offset), giver);
    std::memcpy(static_cast<std::byte*>(value) + offset, &real, sizeof(real));
  }
}

void Provisionals::resolve_stored(Storage& storage, Coherence* coherence) {
  if (stored_since_ == never) return;
  if (Fetch fetch{coherence}) {
    for (const ComponentState& component : storage.registry.all()) {
      if (!can_hold_provisionals(component)) continue;
      fetch.want_resource(component);
      for_each_chunk_written_since(storage, component, stored_since_, [&](Chunk& chunk, std::uint32_t column) {
        fetch.want(ColumnSlice::of(chunk, column));
      });
    }
    fetch.run("a sync point");
  }
  for (const ComponentState& component : storage.registry.all()) {
    if (!can_hold_provisionals(component)) continue;
    resolve_in_columns(storage, component);
    const auto& resource = storage.of(component).resource;
    const auto holds_one = [&](std::uint32_t offset) { return is_provisional(entity_in(resource->read(), offset)); };
    if (resource && std::ranges::any_of(component.entity_offsets, holds_one))
      resolve_fields(component, resource->write());
  }
}

void Provisionals::resolve_in_columns(Storage& storage, const ComponentState& component) {
  found_.clear();
  for_each_chunk_written_since(storage, component, stored_since_, [&](Chunk& chunk, std::uint32_t column) {
    for (RowAt at{&chunk, 0}; at.row < chunk.count(); ++at.row) {
      for (const std::uint32_t offset : component.entity_offsets) {
        const Entity held = entity_in(at.value(column), offset);
        if (const Entity real = resolve(held); real != held) found_.push_back({at, column, offset, real});
      }
    }
  });
  storage.begin_plan();
  storage.expect_writes(component, found_.size());
  for (const auto& [at, column, offset, real] : found_)
    std::memcpy(write_value(storage, at, column, {offset, sizeof(real)}) + offset, &real, sizeof(real));
}

}  // namespace throng::detail::ecs
