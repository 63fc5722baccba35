#include "kernel/work_list.hpp"

#include "ecs/coherence.hpp"

namespace throng::detail::kernel {
namespace {

using namespace ecs;

/// Stands for the page of a tag, which has none.
constexpr DeviceAddress tag_page = 16;

bool is_tag_use(const ColumnUse& column) noexcept { return column.component != nullptr && column.component->size == 0; }

std::uint32_t column_in(const Archetype& archetype, const ColumnUse& column) noexcept {
  return column.component != nullptr ? archetype.column_of(column.component->id) : 0;
}

}  // namespace

Layout Layout::of(const WorldState& world) noexcept { return {world.revision, world.coherence->layout()}; }

std::uint32_t chunk_number_end(const WorldState& world) noexcept {
  std::uint32_t end = 1;
  for (const Archetype* archetype : world.storage->archetypes()) {
    for (const auto& chunk : archetype->used_chunks()) end = std::max(end, chunk_of(chunk->first_place) + 1);
  }
  return end;
}

void WorkList::update(const Pass& pass, std::span<const ColumnUse> columns, std::vector<Use>& uses) {
  Coherence& coherence = *pass.world.coherence;
  if (!pass.system.changed.empty()) invalidate();
  if (layout_ != Layout::of(pass.world)) {
    invalidate();
    archetypes_.clear();
    for (const Chunk* chunk : pass.system.chunks) {
      if (archetypes_.empty() || archetypes_.back() != chunk->archetype) archetypes_.push_back(chunk->archetype);
    }
  }
  for (const ColumnUse& column : columns) {
    for (Archetype* archetype : archetypes_) {
      const std::uint32_t number = column_in(*archetype, column);
      if (number != Archetype::absent && !is_tag_use(column))
        uses.push_back(coherence.use(*archetype, number, column.access));
    }
  }
  if (layout_ != Layout::of(pass.world)) rebuild(pass, columns);
  for (const ColumnUse& column : columns) {
    if (column.access == Access::write) coherence.expect_write(*column.component, rows);
  }
  uses.push_back(words_.use());
}

void WorkList::rebuild(const Pass& pass, std::span<const ColumnUse> columns) {
  const Coherence& coherence = *pass.world.coherence;
  const std::span<Chunk* const> chunks = pass.system.chunks;
  std::vector<std::uint32_t>& words = words_.draft();
  items = static_cast<std::uint32_t>(chunks.size());
  rows = longest = 0;
  for (const Chunk* chunk : chunks) {
    words.insert(words.end(), {chunk->count(), rows});
    rows += chunk->count();
    longest = std::max(longest, chunk->count());
    for (const ColumnUse& column : columns) {
      const std::uint32_t number = column_in(*chunk->archetype, column);
      words_.add(number == Archetype::absent ? 0 : is_tag_use(column) ? tag_page : coherence.address(*chunk, number));
    }
  }
  if (pass.system.once) {
    items = rows = longest = 1;
    words.assign(2 + 2 * columns.size(), 0);
    words[0] = 1;
  }
  numbers_at = static_cast<std::uint32_t>(words.size());
  words.resize(words.size() + chunk_number_end(pass.world), ~0u);
  for (std::uint32_t item = 0; item < chunks.size(); ++item)
    words[numbers_at + chunk_of(chunks[item]->first_place)] = item;
  words_.publish(coherence.context());
  layout_ = Layout::of(pass.world);
}

void WorkList::note_writes(const Pass& pass, std::span<const ColumnUse> columns) noexcept {
  for (const ColumnUse& column : columns) {
    if (column.access != Access::write) continue;
    for (Chunk* chunk : pass.system.chunks) {
      const std::uint32_t number = column_in(*chunk->archetype, column);
      if (number != Archetype::absent) pass.world.coherence->wrote(*chunk, number, pass.system.tick);
    }
  }
}

void PageTable::update(WorldState& world, const ComponentState& component, std::vector<Use>& uses) {
  Coherence& coherence = *world.coherence;
  for_each_column(world, component, [&](Archetype& archetype, std::uint32_t column) {
    if (column != 0) uses.push_back(coherence.use(archetype, column, Access::read));
  });
  if (layout_ != Layout::of(world)) {
    std::vector<std::uint32_t>& words = words_.draft();
    words.resize(std::size_t{chunk_number_end(world)} * 2);
    for_each_column(world, component, [&](const Archetype& archetype, std::uint32_t column) {
      for (const auto& chunk : archetype.used_chunks()) {
        const DeviceAddress page = column != 0 ? coherence.address(*chunk, column) : tag_page;
        std::memcpy(&words[std::size_t{chunk_of(chunk->first_place)} * 2], &page, sizeof(page));
      }
    });
    words_.publish(coherence.context());
    layout_ = Layout::of(world);
  }
  uses.push_back(words_.use());
}

}  // namespace throng::detail::kernel
