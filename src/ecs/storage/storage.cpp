#include "ecs/storage/storage.hpp"

#include <bit>

#include "core/containers.hpp"
#include "core/fail.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::size_t max_chunks = std::size_t{1} << (32 - place_row_bits);
constexpr std::size_t fewest_rows = 4;

auto position_of(const std::vector<Archetype*>& sorted, const ComponentSet& components) {
  return std::ranges::partition_point(sorted, [&](const Archetype* archetype) {
    return std::ranges::lexicographical_compare(archetype->components, components, named_before);
  });
}

}  // namespace

Storage::Storage(Registry& components, Activity& current, std::pmr::memory_resource& pages)
    : registry(components), activity(current), memory(pages), entities(pages), chunks_(1), no_addresses_(1) {
  per_component_.resize(registry.size());
  archetype({});
  publish();
}

void Storage::swap_content(Storage& loaded) noexcept {
  std::swap(entities, loaded.entities);
  device_slots.swap(loaded.device_slots);
  chunks_.swap(loaded.chunks_);
  free_numbers_.swap(loaded.free_numbers_);
  std::swap(number_end_, loaded.number_end_);
  no_addresses_.swap(loaded.no_addresses_);
  per_component_.swap(loaded.per_component_);
  owned_.swap(loaded.owned_);
  archetypes_.swap(loaded.archetypes_);
  ++revision;
  ++loads;
  publish();
}

void Storage::publish() noexcept {
  slots = entities.data();
  slot_count = rows_ahead ? 0 : entities.capacity();
  for (std::size_t i = 0; i < known_count; ++i) {
    const auto& [key, component] = registry.cached()[i];
    known[i] = {key, component != nullptr ? addresses(*component) : no_addresses_.data()};
  }
}

void Storage::expect_component() {
  activity.require_own_thread("register a component");
  if (per_component_.size() <= registry.size()) per_component_.resize(registry.size() + 1);
}

ComponentState& Storage::define(const ComponentType& type) {
  expect_component();
  registry.depend_on(type.library);
  ComponentState& component = registry.define(type);
  publish();
  return component;
}

ComponentState* Storage::find_component(const ComponentType& type) {
  if (ComponentState* component = registry.find_known(type)) return component;
  return activity.parallel == 0 && registry.find(type.name) != nullptr ? &define(type) : registry.find(type);
}

void Storage::roles_changed() noexcept {
  addresses_cached = false;
  for (Archetype* archetype : archetypes_) archetype->roles_changed();
}

void Storage::expect_writes(const ComponentState& component, std::size_t count, std::size_t removals) {
  if (component.journal) component.journal->expect(plan, count, removals, entities.capacity());
  for (TouchedEntities* index : component.indexes) index->cover(entities.capacity());
}

Archetype& Storage::archetype(const ComponentSet& components) {
  if (const auto found = position_of(archetypes_, components);
      found != archetypes_.end() && (*found)->components == components) {
    return **found;
  }
  auto made = std::make_unique<Archetype>(components, registry.entity_column(), memory);
  made->mirrored = device_slots != nullptr;
  reserve_more(owned_);
  reserve_more(archetypes_);
  for (const ComponentState* component : components) {
    reserve_more(of(*component).archetypes);
    if (!of(*component).addresses.empty()) continue;
    of(*component).addresses.resize(chunks_.size());
    publish();
  }
  archetypes_.insert(position_of(archetypes_, components), made.get());
  for (const ComponentState* component : components) {
    std::vector<Archetype*>& sorted = of(*component).archetypes;
    sorted.insert(position_of(sorted, components), made.get());
  }
  return *owned_.emplace_back(std::move(made));
}

std::span<Archetype* const> Storage::candidates(std::span<const ComponentId> with) const noexcept {
  std::span<Archetype* const> fewest = archetypes_;
  for (const ComponentId id : with) {
    const std::vector<Archetype*>& having = per_component_[number_of(id)].archetypes;
    if (having.size() < fewest.size()) fewest = having;
  }
  return fewest;
}

std::uint32_t Storage::count(std::span<const ComponentId> with, std::span<const ComponentId> without) const {
  std::uint32_t total = 0;
  for_each_match(with, without, [&](const Archetype& match) { total += match.size; });
  return total;
}

void Storage::select(std::span<const ComponentId> with, std::span<const ComponentId> without,
                     std::vector<Entity>& into) const {
  into.clear();
  reserve_more(into, count(with, without));
  for_each_chunk(with, without, [&](const Chunk& chunk) {
    into.insert(into.end(), chunk.entities(), chunk.entities() + chunk.count());
  });
}

void Storage::reserve_rows(Archetype& archetype, std::size_t rows) {
  addresses_cached = false;
  const auto first = static_cast<std::uint32_t>(
      std::min<std::size_t>(std::bit_ceil(std::max(rows, fewest_rows)), archetype.chunk_rows()));
  const auto provide = [&](std::uint32_t page, std::uint32_t capacity) {
    page < archetype.chunks.size() ? grow_chunk(archetype, page, capacity) : add_chunk(archetype, capacity);
    archetype.capacity = (page << archetype.shift) + capacity;
  };
  if (archetype.capacity < first) provide(0, first);
  while (archetype.capacity < rows) provide(archetype.capacity >> archetype.shift, archetype.chunk_rows());
}

void Storage::reserve_chunks(Archetype& archetype, std::size_t rows) {
  while (archetype.chunks.size() << archetype.shift < rows) add_chunk(archetype, 1);
}

void Storage::grow_chunk(Archetype& archetype, std::uint32_t page, std::uint32_t capacity) {
  for (const ComponentState* component : archetype.components) component->require_code();
  Chunk& chunk = *archetype.chunks[page];
  const std::uint32_t live = page == 0 ? std::min(archetype.size, archetype.capacity) : 0;
  for (std::size_t column = 0; column < chunk.cells.size(); ++column) {
    chunk.cells[column].data = archetype.columns[column].provide(page, capacity, live);
    set_addresses(chunk, true);
  }
}

void Storage::add_chunk(Archetype& archetype, std::uint32_t capacity) {
  if (free_numbers_.empty()) add_chunk_numbers();
  reserve_more(archetype.chunks);
  auto chunk = std::make_unique<Chunk>(Chunk{.archetype = &archetype,
                                             .first_place = free_numbers_.back() << place_row_bits,
                                             .page = static_cast<std::uint32_t>(archetype.chunks.size())});
  chunk->cells.reserve(archetype.columns.size());
  for (Column& column : archetype.columns) {
    std::byte* const data = column.provide(chunk->page, capacity, 0);
    chunk->cells.push_back(
        {data, column.component().size, column.mirror().row_units(), column.attached_page(chunk->page)});
  }
  chunks_[free_numbers_.back()] = chunk.get();
  number_end_ = std::max(number_end_, free_numbers_.back() + 1);
  free_numbers_.pop_back();
  set_addresses(*chunk, true);
  archetype.chunks.push_back(std::move(chunk));
}

void Storage::add_chunk_numbers() {
  const std::size_t before = chunks_.size();
  if (before == max_chunks) {
    fail(ErrorCode::limit_exceeded, "a world holds at most {} chunks; trim() gives back empty ones", max_chunks - 1);
  }
  const std::size_t after = std::max<std::size_t>(before * 2, 16);
  free_numbers_.reserve(after);
  try {
    no_addresses_.resize(after);
    for (PerComponent& entry : per_component_) {
      if (!entry.addresses.empty()) entry.addresses.resize(after);
    }
    chunks_.resize(after);
  } catch (...) {
    publish();
    throw;
  }
  publish();
  for (std::size_t number = after; number-- > before;) free_numbers_.push_back(static_cast<std::uint32_t>(number));
}

void Storage::set_addresses(const Chunk& chunk, bool present) noexcept {
  const Archetype& archetype = *chunk.archetype;
  for (const ComponentState* component : archetype.components) {
    const Cell& cell = chunk.cells[archetype.column_of(component->id)];
    of(*component).addresses[chunk_of(chunk.first_place)] = present && !cell.ahead ? cell.data : nullptr;
  }
}

void Storage::trim() {
  addresses_cached = false;
  for (Archetype* archetype : archetypes_) {
    const auto used = static_cast<std::uint32_t>(archetype->used_chunks().size());
    for (; archetype->chunks.size() > used; archetype->chunks.pop_back()) {
      const Chunk& chunk = *archetype->chunks.back();
      set_addresses(chunk, false);
      chunks_[chunk_of(chunk.first_place)] = nullptr;
      free_numbers_.push_back(chunk_of(chunk.first_place));
      archetype->capacity = std::min(archetype->capacity, chunk.archetype_row(0));
    }
    for (Column& column : archetype->columns) column.truncate(used);
  }
}

}  // namespace throng::detail::ecs
