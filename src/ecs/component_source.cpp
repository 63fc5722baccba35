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

bool ComponentSource::locate(std::span<const Row> rows, std::uint32_t offset, DeviceAddress* addresses) const noexcept {
  const auto find = [&](Row row) -> DeviceAddress {
    const std::uint32_t place = world_.place_of({row.index, row.generation});
    if (place == nowhere) return 0;
    const RowAt at = world_.storage->at(place);
    const std::uint32_t column = at.chunk->archetype->column_of(component_.id);
    if (column == Archetype::absent) return 0;
    if (!at.chunk->cells[column].ahead) return on_host;
    return world_.coherence->address(*at.chunk, column) + std::uint64_t{at.row} * component_.size + offset;
  };
  std::ranges::transform(rows, addresses, find);
  return std::count(addresses, addresses + rows.size(), 0) == 0;
}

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
  if (component_.pages_ahead == 0) return;
  for (const Archetype* archetype : world_.storage->of(component_).archetypes) {
    const Column& column = archetype->columns[archetype->column_of(component_.id)];
    if (column.pages_ahead == 0) continue;
    const Use use = column.use(Access::read);
    world_.coherence->transfers.gpu.prepare({&use, 1}, label_);
  }
}

const std::byte* ComponentSource::host_row(Row row) const noexcept {
  const RowAt at = world_.storage->row_of_entity(row.index);
  return at.value(at.chunk->archetype->column_of(component_.id));
}

void ComponentSource::count_read_back(std::uint64_t bytes) const noexcept {
  world_.coherence->statistics.bytes_read_back += bytes;
}

}  // namespace throng::detail::ecs
