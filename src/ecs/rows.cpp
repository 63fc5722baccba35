#include "ecs/rows.hpp"

#include "ecs/index_core.hpp"

namespace throng::detail::ecs {
namespace {

void touch_indexes(const ComponentState& component, Entity entity) noexcept {
  for (IndexCore* index : component.indexes) index->touch(entity.index);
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

void mark_rows(RowAt at, std::size_t column, std::uint32_t count) noexcept {
  if (at.chunk->archetype->plain) return;
  const auto stride = static_cast<std::uint32_t>(at.chunk->cells[column].stride);
  at.chunk->archetype->columns[column].mark(at.chunk->page, at.row * stride, count * stride);
}

void move_value(RowAt to, std::size_t to_column, RowAt from, std::size_t from_column) noexcept {
  if (to.chunk->archetype->plain && from.chunk->archetype->plain) {
    return copy_value(to.value(to_column), from.value(from_column), to.chunk->cells[to_column].stride);
  }
  Column& source = from.chunk->archetype->columns[from_column];
  if (source.component().trivial) {
    Column::move_row(to.chunk->archetype->columns[to_column], to.chunk->archetype_row(to.row), source,
                     from.chunk->archetype_row(from.row));
  } else {
    source.component().relocate(to.value(to_column), from.value(from_column), 1);
  }
}

/// Fills a row whose values are gone with the archetype's last.
void close_gap(WorldState& world, RowAt gap) noexcept {
  Archetype& archetype = *gap.chunk->archetype;
  if (archetype.plain) return close_plain_gap(world, gap);
  const RowAt last = archetype.at(--archetype.size);
  if (last.place() == gap.place()) return;
  for (std::size_t column = 0; column < archetype.columns.size(); ++column) move_value(gap, column, last, column);
  world.storage->entities[gap.chunk->entities()[gap.row].index].place = gap.place();
  gap.chunk->arrived = world.clock;
}

/// Gives the entity a row in `to`, with the values that it keeps.
RowAt move_entity(WorldState& world, Entity entity, RowAt from, Archetype& to) noexcept {
  const RowAt at = append_row(world, to, world.storage->entities[entity.index]);
  at.chunk->entities()[at.row] = entity;
  mark_rows(at, 0, 1);
  if (from.chunk == nullptr) return at;
  const Archetype& source = *from.chunk->archetype;
  for (const ComponentState* component : source.components) {
    const std::uint32_t column = source.column_of(component->id);
    if (!to.has(component->id)) {
      drop_value(*component, entity, from, column);
    } else if (column != 0) {
      move_value(at, to.column_of(component->id), from, column);
    }
  }
  close_gap(world, from);
  return at;
}

void overwrite_value(WorldState& world, Entity entity, RowAt at, const Value& value) noexcept {
  const ComponentState& component = *value.component;
  const std::uint32_t column = at.chunk->archetype->column_of(component.id);
  if (value.after_removal) {
    drop_value(component, entity, at, column);
    note_added(component, entity);
  } else {
    component.destroy(at.value(column));
  }
  if (column != 0) component.move(write_value(world, at, column, {0, component.size}), value.data);
}

void expect_observers(WorldState& world, const ComponentState& component, std::size_t count, std::size_t removals) {
  const std::size_t slots = world.storage->entities.capacity();
  if (component.journal) component.journal->expect(world.plan, count, removals, slots);
  for (IndexCore* index : component.indexes) index->cover(slots);
}

}  // namespace

void expect_writes(WorldState& world, const ComponentState& component, std::size_t count) {
  expect_observers(world, component, count, 0);
}

std::byte* write_value(WorldState& world, RowAt at, std::size_t column, ByteRange part) noexcept {
  Cell& cell = at.chunk->cells[column];
  cell.written = world.clock;
  Archetype& archetype = *at.chunk->archetype;
  if (!archetype.plain) {
    const ComponentState& component = archetype.columns[column].component();
    const Entity entity = at.chunk->entities()[at.row];
    archetype.columns[column].mark(at.chunk->page, at.row * component.size + part.offset, part.size);
    if (component.journal) component.journal->note_written(entity);
    touch_indexes(component, entity);
  }
  return cell.at(at.row);
}

void begin_writing(Chunk& chunk, std::size_t column, std::uint64_t tick) noexcept {
  chunk.cells[column].written = tick;
  if (chunk.archetype->plain) return;
  mark_rows({&chunk, 0}, column, chunk.count());
  if (Journal* journal = chunk.archetype->columns[column].component().journal.get()) {
    for (const Entity entity : std::span(chunk.entities(), chunk.count())) journal->note_written(entity);
  }
}

void end_writing(const Chunk& chunk, std::size_t column) noexcept {
  for (IndexCore* index : chunk.archetype->columns[column].component().indexes) {
    for (const Entity entity : std::span(chunk.entities(), chunk.count())) index->touch(entity.index);
  }
}

void expect_moves(WorldState& world, const Archetype* from, Archetype* to, std::size_t count, bool replacing) {
  if (from != nullptr && !from->plain) {
    for (const ComponentState* component : from->components) {
      if (from != to) component->require_code();
      const bool kept = to != nullptr && to->has(component->id);
      expect_observers(world, *component, replacing ? count * 2 : count, kept && !replacing ? 0 : count);
    }
  }
  if (to == nullptr || to == from) return;
  if (!to->plain) {
    for (const ComponentState* component : to->components) {
      component->require_code();
      if (from == nullptr || !from->has(component->id)) expect_observers(world, *component, count, 0);
    }
  }
  world.storage->reserve_rows(*to, to->size + to->arrivals.add(world.plan, count));
}

void place_entity(WorldState& world, Entity entity, Archetype& to, std::span<const Value> values) noexcept {
  const Within hooks_may_run(world.iterating);
  const std::uint32_t place = world.storage->entities[entity.index].place;
  RowAt at = place != nowhere ? world.storage->at(place) : RowAt{};
  const Archetype* from = place != nowhere ? at.chunk->archetype : nullptr;
  const auto had = [from](const ComponentState& component) { return from != nullptr && from->has(component.id); };
  if (from != &to) {
    ++world.revision;
    at = move_entity(world, entity, at, to);
    for (const ComponentState* component : to.components) {
      if (had(*component)) continue;
      note_added(*component, entity);
      const std::uint32_t column = to.column_of(component->id);
      if (column == 0) continue;
      mark_rows(at, column, 1);
      if (component->rule != nullptr) component->construct_derived(at.value(column));
    }
  }
  for (const Value& value : values) {
    if (had(*value.component)) {
      overwrite_value(world, entity, at, value);
    } else {
      value.component->move(at.value(to.column_of(value.component->id)), value.data);
    }
  }
}

void erase_entity(WorldState& world, Entity entity) noexcept {
  const Within hooks_may_run(world.iterating);
  const RowAt at = world.storage->row_of_entity(entity.index);
  if (const Archetype& archetype = *at.chunk->archetype; !archetype.plain) {
    for (const ComponentState* component : archetype.components) {
      if (component->reference) world.storage->of(*component).links.link(entity.index, Links::none);
      drop_value(*component, entity, at, archetype.column_of(component->id));
    }
  }
  close_gap(world, at);
  world.storage->entities.release(entity.index);
  ++world.revision;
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

void spawn_rows(WorldState& world, Archetype& archetype, std::uint32_t count, Entity* entities) noexcept {
  archetype.for_each_piece(archetype.size, count, [&](RowAt at, std::uint32_t first, std::uint32_t piece) {
    const std::span<Entity> fresh(at.chunk->entities() + at.row, piece);
    world.storage->entities.take(fresh, at.place());
    mark_rows(at, 0, piece);
    at.chunk->arrived = world.clock;
    if (entities != nullptr) std::ranges::copy(fresh, entities + first);
    for (const ComponentState* component : archetype.components) {
      if (!component->observed()) continue;
      for (const Entity entity : fresh) note_added(*component, entity);
    }
  });
  archetype.size += count;
  ++world.revision;
}

}  // namespace throng::detail::ecs
