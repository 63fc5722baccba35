#include "ecs/device/component_source.hpp"

#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {

ComponentSource::ComponentSource(Coherence& coherence, const ComponentState& component, const Filter& filter)
    : SplitSource(coherence.transfers.gpu, component.size),
      coherence_(coherence),
      storage_(coherence.storage),
      component_(component),
      filter_(filter),
      with_(filter.with),
      label_("component " + component.name) {
  with_.push_back(component.id);
}

bool ComponentSource::covers(const Archetype& archetype) const noexcept { return archetype.has(component_.id); }

std::optional<ColumnSlice> ComponentSource::find(Row row) const noexcept {
  const Entity entity{row.index, row.generation};
  // The CPU's table is still right about the archetypes that have not been lent to the device.
  const Slot slot = entity.index < storage_.entities.capacity() ? storage_.entities[entity.index] : Slot{};
  if (slot.generation == entity.generation && slot.place != nowhere) {
    const RowAt at = storage_.at(slot.place);
    if (at.chunk->archetype->is_lent()) return std::nullopt;
    const std::uint32_t column = at.chunk->archetype->column_of(component_.id);
    if (column != Archetype::absent) return ColumnSlice::of_row(at, column);
  } else if (entity == AnyValues::resource && storage_.of(component_).resource) {
    return ColumnSlice::of(*storage_.of(component_).resource);
  }
  return std::nullopt;
}

bool ComponentSource::locate(std::span<const Row> rows, std::uint32_t offset, DeviceAddress* addresses) const noexcept {
  std::ranges::transform(rows, addresses, [&](Row row) -> DeviceAddress {
    const std::optional<ColumnSlice> slice = find(row);
    if (!slice) return 0;
    if (!slice->cell->ahead) return on_host;
    return slice->column->address(slice->page) + std::uint64_t{slice->first} * component_.size + offset;
  });
  return std::count(addresses, addresses + rows.size(), 0) == 0;
}

/// Removing a resource raises the layout.
std::uint64_t ComponentSource::removals() const noexcept { return storage_.revision + coherence_.layout(); }

std::uint32_t ComponentSource::live_rows() const noexcept { return storage_.count(with_, filter_.without); }

void ComponentSource::list_rows(Row* rows) const noexcept {
  storage_.for_each_chunk(with_, filter_.without, [&](const Chunk& chunk) {
    for (const Entity entity : chunk.live_entities()) *rows++ = {entity.index, entity.generation};
  });
}

void ComponentSource::flush() const {
  const auto flush_column = [this](const Column& column) {
    const Use use = column.use(Access::read);
    coherence_.transfers.gpu.prepare({&use, 1}, label_);
  };
  const Storage::PerComponent& stored = storage_.of(component_);
  if (stored.resource && stored.resource->cell.ahead) flush_column(stored.resource->column);
  if (component_.pages_ahead == 0) return;
  for (const Archetype* archetype : stored.archetypes) {
    const Column& column = archetype->columns[archetype->column_of(component_.id)];
    if (column.pages_ahead != 0) flush_column(column);
  }
}

const std::byte* ComponentSource::host_row(Row row) const noexcept {
  const std::optional<ColumnSlice> slice = find(row);
  return slice ? slice->cell->at(slice->first) : nullptr;
}

void ComponentSource::count_read_back(std::uint64_t bytes) const noexcept {
  coherence_.statistics.bytes_read_back += bytes;
}

}  // namespace throng::detail::ecs
