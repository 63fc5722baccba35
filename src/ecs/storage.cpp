#include "ecs/storage.hpp"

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

Storage::Storage(Registry& registry, std::pmr::memory_resource& memory, MoveRun& move_run)
    : entities(memory), registry_(registry), memory_(memory), move_run_(move_run), chunks_(1), no_addresses_(1) {
  cover(registry.size());
  archetype({});
}

void Storage::publish_to(Locator& locator) noexcept {
  locator_ = &locator;
  publish();
}

void Storage::publish() noexcept {
  if (locator_ == nullptr) return;
  locator_->slots = entities.data();
  locator_->slot_count = entities.capacity();
  for (std::size_t i = 0; i < Locator::known_count; ++i) {
    const auto& [key, component] = registry_.cached()[i];
    locator_->known[i] = {key, component != nullptr ? addresses(*component) : no_addresses_.data()};
  }
}

Archetype& Storage::archetype(const ComponentSet& components) {
  if (const auto found = position_of(archetypes_, components);
      found != archetypes_.end() && (*found)->components == components) {
    return **found;
  }
  auto made = std::make_unique<Archetype>(components, registry_.entity_column(), memory_);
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
  for_each_match(with, without, [&](const Archetype& match) {
    for (const auto& chunk : match.used_chunks()) {
      into.insert(into.end(), chunk->entities(), chunk->entities() + chunk->count());
    }
  });
}

void Storage::grow(Archetype& archetype, std::size_t rows) {
  move_run_.stop();
  const auto first = static_cast<std::uint32_t>(
      std::min<std::size_t>(std::bit_ceil(std::max(rows, fewest_rows)), archetype.chunk_rows()));
  if (archetype.chunks.empty()) add_chunk(archetype, first);
  if (archetype.capacity < first) grow_first_chunk(archetype, first);
  while (archetype.capacity < rows) add_chunk(archetype, archetype.chunk_rows());
}

void Storage::grow_first_chunk(Archetype& archetype, std::uint32_t capacity) {
  for (const ComponentState* component : archetype.components) component->require_code();
  Chunk& chunk = *archetype.chunks.front();
  for (std::size_t column = 0; column < chunk.cells.size(); ++column) {
    chunk.cells[column].data = archetype.columns[column].provide(0, capacity, archetype.size);
    set_addresses(chunk, true);
  }
  archetype.capacity = capacity;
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
    chunk->cells.push_back({data, column.component().size, column.attached_page(chunk->page)});
  }
  chunks_[free_numbers_.back()] = chunk.get();
  number_end_ = std::max(number_end_, free_numbers_.back() + 1);
  free_numbers_.pop_back();
  set_addresses(*chunk, true);
  archetype.chunks.push_back(std::move(chunk));
  archetype.capacity += capacity;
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
  move_run_.stop();
  for (Archetype* archetype : archetypes_) {
    const auto used = static_cast<std::uint32_t>(archetype->used_chunks().size());
    for (; archetype->chunks.size() > used; archetype->chunks.pop_back()) {
      const Chunk& chunk = *archetype->chunks.back();
      set_addresses(chunk, false);
      chunks_[chunk_of(chunk.first_place)] = nullptr;
      free_numbers_.push_back(chunk_of(chunk.first_place));
      archetype->capacity = chunk.archetype_row(0);
    }
    for (Column& column : archetype->columns) column.truncate(used);
  }
}

}  // namespace throng::detail::ecs
