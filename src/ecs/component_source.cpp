#include "ecs/component_source.hpp"

#include "ecs/coherence.hpp"

namespace throng::detail::ecs {

ComponentSource::ComponentSource(WorldState& world, const ComponentState& component, const Filter& filter)
    : SplitSource(world.coherence->transfers.gpu, component.size),
      world_(world),
      component_(component),
      filter_(filter),
      with_(filter.with),
      label_("component " + component.name) {
  with_.push_back(component.id);
}

std::optional<ColumnSlice> ComponentSource::find(Row row) const noexcept {
  const Entity entity{row.index, row.generation};
  if (const std::uint32_t place = world_.place_of(entity); place != nowhere) {
    const RowAt at = world_.storage->at(place);
    const std::uint32_t column = at.chunk->archetype->column_of(component_.id);
    if (column != Archetype::absent) return ColumnSlice::of_row(at, column);
  } else if (entity == AnyValues::resource && world_.storage->of(component_).resource) {
    return ColumnSlice::of(*world_.storage->of(component_).resource);
  }
  return std::nullopt;
}

bool ComponentSource::locate(std::span<const Row> rows, std::uint32_t offset, DeviceAddress* addresses) const noexcept {
  std::ranges::transform(rows, addresses, [&](Row row) -> DeviceAddress {
    const std::optional<ColumnSlice> slice = find(row);
    if (!slice) return 0;
    if (!slice->cell->ahead) return on_host;
    return slice->column->address(slice->rows.page) + std::uint64_t{slice->rows.first} * component_.size + offset;
  });
  return std::count(addresses, addresses + rows.size(), 0) == 0;
}

/// Removing a resource raises the layout.
std::uint64_t ComponentSource::removals() const noexcept { return world_.revision + world_.coherence->layout(); }

std::uint32_t ComponentSource::live_rows() const noexcept { return world_.storage->count(with_, filter_.without); }

void ComponentSource::list_rows(Row* rows) const noexcept {
  world_.storage->for_each_match(with_, filter_.without, [&](const Archetype& match) {
    for (const auto& chunk : match.used_chunks()) {
      for (const Entity entity : std::span(chunk->entities(), chunk->count()))
        *rows++ = {entity.index, entity.generation};
    }
  });
}

void ComponentSource::flush() const {
  const auto flush_column = [this](const Column& column) {
    const Use use = column.use(Access::read);
    world_.coherence->transfers.gpu.prepare({&use, 1}, label_);
  };
  const Storage::PerComponent& stored = world_.storage->of(component_);
  if (stored.resource && stored.resource->cell.ahead) flush_column(stored.resource->column);
  if (component_.pages_ahead == 0) return;
  for (const Archetype* archetype : stored.archetypes) {
    const Column& column = archetype->columns[archetype->column_of(component_.id)];
    if (column.pages_ahead != 0) flush_column(column);
  }
}

const std::byte* ComponentSource::host_row(Row row) const noexcept {
  const std::optional<ColumnSlice> slice = find(row);
  return slice ? slice->cell->at(slice->rows.first) : nullptr;
}

void ComponentSource::count_read_back(std::uint64_t bytes) const noexcept {
  world_.coherence->statistics.bytes_read_back += bytes;
}

}  // namespace throng::detail::ecs
