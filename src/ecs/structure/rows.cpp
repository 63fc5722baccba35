#include "ecs/structure/rows.hpp"

#include "core/platform.hpp"
#include "ecs/device/row_mirroring.hpp"

namespace throng::detail::ecs {
namespace {

void touch_indexes(const ComponentState& component, Entity entity) noexcept {
  for (TouchedEntities* index : component.indexes) index->touch(entity.index);
}

void note_added(const ComponentState& component, Entity entity) noexcept {
  if (component.journal) component.journal->note_added(entity);
  touch_indexes(component, entity);
}

/// Ends a value, which finalizers may want first.
void drop_value(const ComponentState& component, Entity entity, RowAt at, std::size_t column) noexcept {
  if (component.journal) component.journal->note_removed(entity, at.value(column));
  touch_indexes(component, entity);
  component.destroy(at.value(column));
}

void move_value(Coherence* coherence, RowAt to, std::uint32_t to_column, RowAt from,
                std::uint32_t from_column) noexcept {
  const Archetype& target = *to.chunk->archetype;
  if (target.plain || target.columns[to_column].component().trivial) {
    copy_value(to.value(to_column), from.value(from_column), to.chunk->cells[to_column].stride);
  } else {
    target.columns[to_column].component().relocate(to.value(to_column), from.value(from_column), 1);
  }
  if (target.mirrored) mirror_value(*coherence, to, to_column, from, from_column);
}

/// Fills a row whose values are gone with the archetype's last.
void close_gap(Storage& storage, Coherence* coherence, RowAt gap) noexcept {
  Archetype& archetype = *gap.chunk->archetype;
  if (archetype.plain) {
    const RowAt last = close_plain_gap(storage, gap);
    if (archetype.mirrored) mirror_closed_gap(*coherence, gap, last);
    return;
  }
  const RowAt last = archetype.at(--archetype.size);
  if (last.place() != gap.place()) {
    const std::uint32_t moved = last.chunk->entities()[last.row].index;
    for (std::uint32_t column = 0; column < archetype.columns.size(); ++column)
      move_value(coherence, gap, column, last, column);
    storage.entities[moved].place = gap.place();
    storage.mark_slot(moved);
    gap.chunk->arrived = storage.clock;
  }
  if (last.row == 0 && archetype.mirrored) mirror_emptied(*coherence, *last.chunk);
}

/// Gives the entity a row in `to`, with the values that it keeps.
RowAt move_entity(Storage& storage, Coherence* coherence, Entity entity, RowAt from, Archetype& to, Gap gap) noexcept {
  const RowAt at = append_row(storage, to, storage.entities[entity.index]);
  at.chunk->entities()[at.row] = entity;
  mark_value(at, at.chunk->cells.front());
  storage.mark_slot(entity.index);
  if (from.chunk == nullptr) return at;
  const Archetype& source = *from.chunk->archetype;
  for (const ComponentState* component : source.components) {
    const std::uint32_t column = source.column_of(component->id);
    if (!to.has(component->id)) {
      drop_value(*component, entity, from, column);
    } else if (column != 0) {
      move_value(coherence, at, to.column_of(component->id), from, column);
    }
  }
  if (gap == Gap::close) close_gap(storage, coherence, from);
  return at;
}

void overwrite_value(Storage& storage, Entity entity, RowAt at, const Value& value) noexcept {
  const ComponentState& component = *value.component;
  const std::uint32_t column = at.chunk->archetype->column_of(component.id);
  if (value.after_removal) {
    drop_value(component, entity, at, column);
    note_added(component, entity);
  } else {
    component.destroy(at.value(column));
  }
  if (column == 0) return;
  std::byte* const place = write_value(storage, at, column, {0, component.size});
  if (component.rule == nullptr) return component.move(place, value.data);
  component.construct_derived(place);
  // Its rule must wake, though no input may have been written.
  at.chunk->arrived = storage.clock;
}

/// Ends a doomed row's values and links.
void drop_row(Storage& storage, Entity entity, RowAt at) noexcept {
  const Archetype& archetype = *at.chunk->archetype;
  for (const ComponentState* component : archetype.components) {
    if (component->plain()) continue;
    if (component->reference) storage.of(*component).links.link(entity.index, Links::none);
    drop_value(*component, entity, at, archetype.column_of(component->id));
  }
}

}  // namespace

std::byte* write_value(Storage& storage, RowAt at, std::size_t column, ByteRange part) noexcept {
  Cell& cell = at.chunk->cells[column];
  cell.written = storage.clock;
  Archetype& archetype = *at.chunk->archetype;
  if (archetype.mirrored) {
    archetype.columns[column].mark(at.chunk->page, at.row * cell.stride + part.offset, part.size);
  }
  if (!archetype.plain) {
    const ComponentState& component = archetype.columns[column].component();
    const Entity entity = at.chunk->entities()[at.row];
    if (component.journal) component.journal->note_written(entity);
    touch_indexes(component, entity);
  }
  return cell.at(at.row);
}

void begin_writing(Chunk& chunk, std::size_t column, std::uint64_t tick) noexcept {
  chunk.cells[column].written = tick;
  if (chunk.archetype->plain) return;
  if (Journal* journal = chunk.archetype->columns[column].component().journal.get()) {
    for (const Entity entity : chunk.live_entities()) journal->note_written(entity);
  }
}

/// Marks come last, so that a flush while the system runs cannot take them too soon.
void end_writing(Chunk& chunk, std::size_t column) noexcept {
  mark_rows({&chunk, 0}, column, chunk.count());
  for (TouchedEntities* index : chunk.archetype->columns[column].component().indexes) {
    for (const Entity entity : chunk.live_entities()) index->touch(entity.index);
  }
}

void expect_moves(Storage& storage, Coherence* coherence, const Archetype* from, Archetype* to, std::size_t count,
                  bool replacing) {
  if (from != nullptr && !from->plain) {
    for (const ComponentState* component : from->components) {
      if (from != to) component->require_code();
      const bool kept = to != nullptr && to->has(component->id);
      storage.expect_writes(*component, replacing ? count * 2 : count, kept && !replacing ? 0 : count);
    }
  }
  if (to == from) return;
  if (from != nullptr && coherence) coherence->expect_moves(*from, to, count);
  if (to == nullptr) return;
  if (!to->plain) {
    for (const ComponentState* component : to->components) {
      component->require_code();
      if (from == nullptr || !from->has(component->id)) storage.expect_writes(*component, count, 0);
    }
  }
  expect_rows(storage, coherence, *to, to->size + to->arrivals.add(storage.plan, count));
}

void grow_rows(Storage& storage, Coherence* coherence, Archetype& archetype, std::size_t rows) {
  if (archetype.mirrored) coherence->require_budget(archetype, rows);
  storage.reserve_rows(archetype, rows);
}

void place_entity(Storage& storage, Coherence* coherence, Entity entity, Archetype& to, std::span<const Value> values,
                  Gap gap) noexcept {
  const DepthScope hooks_may_run(storage.activity.iterating);
  const std::uint32_t place = storage.entities[entity.index].place;
  RowAt at = place != nowhere ? storage.at(place) : RowAt{};
  const Archetype* from = place != nowhere ? at.chunk->archetype : nullptr;
  const auto had = [from](const ComponentState& component) { return from != nullptr && from->has(component.id); };
  if (from != &to) {
    ++storage.revision;
    at = move_entity(storage, coherence, entity, at, to, gap);
    for (const ComponentState* component : to.components) {
      if (had(*component)) continue;
      note_added(*component, entity);
      const std::uint32_t column = to.column_of(component->id);
      if (column == 0) continue;
      mark_value(at, at.chunk->cells[column]);
      if (component->rule != nullptr) component->construct_derived(at.value(column));
    }
  }
  for (const Value& value : values) {
    if (had(*value.component)) {
      overwrite_value(storage, entity, at, value);
    } else {
      value.component->move(at.value(to.column_of(value.component->id)), value.data);
    }
  }
}

void erase_entity(Storage& storage, Coherence* coherence, Entity entity) noexcept {
  const RowAt at = storage.row_of_entity(entity.index);
  if (!at.chunk->archetype->plain) drop_row(storage, entity, at);
  close_gap(storage, coherence, at);
  storage.entities.end(entity);
  storage.mark_slot(entity.index);
}

void end_rows(Storage& storage, const Archetype& archetype, std::span<const Doomed> doomed) noexcept {
  const bool drops = !std::ranges::all_of(archetype.components, &ComponentState::plain);
  for (std::size_t i = 0; i < doomed.size(); ++i) {
    if (i + miss_lead < doomed.size()) platform::prefetch(&storage.entities[doomed[i + miss_lead].entity.index]);
    if (drops) drop_row(storage, doomed[i].entity, storage.at(doomed[i].place));
    storage.entities.end(doomed[i].entity);
    storage.mark_slot(doomed[i].entity.index);
  }
}

void construct_rows(Archetype& archetype, std::uint32_t count,
                    FunctionRef<void(std::size_t, std::byte*, std::uint32_t, std::uint32_t)> fill) {
  std::size_t column = 1;
  std::uint32_t made = 0;
  try {
    for (; column < archetype.columns.size(); ++column, made = 0) {
      archetype.for_each_piece(archetype.size, count, [&](RowAt at, std::uint32_t first, std::uint32_t piece) {
        fill(column, at.value(column), first, piece);
        mark_rows(at, column, piece);
        made += piece;
      });
    }
  } catch (...) {
    for (; column > 0; --column, made = count) archetype.destroy_values(column, archetype.size, made);
    throw;
  }
}

void spawn_rows(Storage& storage, Archetype& archetype, std::uint32_t count, Entity* entities) noexcept {
  archetype.for_each_piece(archetype.size, count, [&](RowAt at, std::uint32_t first, std::uint32_t piece) {
    const std::span<Entity> fresh(at.chunk->entities() + at.row, piece);
    storage.entities.take(fresh, at.place());
    mark_rows(at, 0, piece);
    if (DeviceSlots* slots = storage.device_slots.get()) {
      for (const Entity entity : fresh) slots->mark(entity.index);
    }
    at.chunk->arrived = storage.clock;
    if (entities != nullptr) std::ranges::copy(fresh, entities + first);
    for (const ComponentState* component : archetype.components) {
      if (!component->observed()) continue;
      for (const Entity entity : fresh) note_added(*component, entity);
    }
  });
  archetype.size += count;
  ++storage.revision;
}

}  // namespace throng::detail::ecs
