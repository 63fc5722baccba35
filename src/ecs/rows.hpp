#pragma once

#include <cstring>
#include <span>

#include "ecs/world_state.hpp"
#include "mirror/pages/row_move.hpp"

// Every access to a column's values, and every move of a row, goes through one of these. An operation first calls
// `begin_plan` and the `expect_` functions, which can fail and change nothing that shows, and then the rest, which
// cannot fail. The exceptions are the short paths at the end, for archetypes that are `plain`,
// whose callers tell the device through row_mirroring.hpp.
namespace throng::detail::ecs {

/// A chunk's values of one column, to be read. They must have been fetched.
[[nodiscard]] inline const std::byte* read_values(const Chunk& chunk, std::size_t column) noexcept {
  return chunk.cells[column].data;
}

[[nodiscard]] inline const std::byte* read_value(RowAt at, std::size_t column) noexcept {
  return read_values(*at.chunk, column) + at.row * at.chunk->cells[column].stride;
}

/// Makes room for `count` writes to the component.
void expect_writes(WorldState& world, const ComponentState& component, std::size_t count);
/// Write access to a part of one value, which is returned whole.
std::byte* write_value(WorldState& world, RowAt at, std::size_t column, ByteRange part) noexcept;
/// Write access to all of a chunk's values of one column, from before a system runs until after. It too needs them
/// fetched.
void begin_writing(Chunk& chunk, std::size_t column, std::uint64_t tick) noexcept;
void end_writing(Chunk& chunk, std::size_t column) noexcept;

/// Makes room for `count` entities to go from one archetype to another or the same. `from` is null for new entities,
/// and `to` for those to be destroyed. With `replacing`, values that are given may come `after_removal`.
/// Values that are removed must be fetched for finalizers as well.
void expect_moves(WorldState& world, const Archetype* from, Archetype* to, std::size_t count, bool replacing = false);

void grow_rows(WorldState& world, Archetype& archetype, std::size_t rows);
/// Makes room on both sides for `rows` rows in all.
inline void expect_rows(WorldState& world, Archetype& archetype, std::size_t rows) {
  if (archetype.capacity < rows) [[unlikely]] {
    grow_rows(world, archetype, rows);
  }
}

/// Puts an entity, which may be new, in `to`. It keeps the values that `to` has room for, except where `values` gives
/// others; what is left is derived. Links are the caller's business.
void place_entity(WorldState& world, Entity entity, Archetype& to, std::span<const Value> values) noexcept;

/// A live entity that is to be destroyed, and where it is.
struct Doomed {
  Entity entity;
  std::uint32_t place = nowhere;
};

/// Destroys a live entity and its values, but for what `Erasure` sees to.
void erase_entity(WorldState& world, Entity entity) noexcept;
/// The same for many of an archetype whose components are all trivial. `moves` fill their gaps, and share no row.
void erase_rows(WorldState& world, Archetype& archetype, std::span<const Doomed> doomed,
                std::span<const RowMove> moves) noexcept;

/// Makes the values of `count` rows after the archetype's last, or throws having made none. `fill(column, to, first,
/// count)` makes a piece of them in the same way.
void construct_rows(Archetype& archetype, std::uint32_t count,
                    FunctionRef<void(std::size_t, std::byte*, std::uint32_t, std::uint32_t)> fill);
/// Gives those rows new entities, and writes them to `entities` unless that is null.
void spawn_rows(WorldState& world, Archetype& archetype, std::uint32_t count, Entity* entities) noexcept;

/// `memcpy`, with no call for the sizes of most components.
inline void copy_value(std::byte* to, const std::byte* from, std::size_t size) noexcept {
  if (size - 8 <= 8) [[likely]] {
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
  } else if (size == 4) {
    std::memcpy(to, from, 4);
  } else {
    std::memcpy(to, from, size);
  }
}

/// Takes the row after the archetype's last, for which there must be room.
inline RowAt append_row(WorldState& world, Archetype& archetype, Slot& slot) noexcept {
  const RowAt at = archetype.at(archetype.size++);
  at.chunk->arrived = world.clock;
  slot.place = at.place();
  return at;
}

/// Moves an entity along the world's run, which must continue with it.
[[gnu::always_inline]] inline void take_run(WorldState& world, Entity entity, void* const* values) noexcept {
  ++world.revision;
  world.move_run.take(entity, const_cast<Slot*>(world.slots), values, world.clock);
}

/// Fills a vacated row of a plain archetype with its last, on the CPU. Returns where that was.
[[gnu::always_inline]] inline RowAt close_plain_gap(WorldState& world, RowAt gap) noexcept {
  Archetype& archetype = *gap.chunk->archetype;
  const RowAt last = archetype.at(--archetype.size);
  if (last.place() == gap.place()) return last;
  const Entity moved = last.chunk->entities()[last.row];
  world.storage->entities[moved.index].place = gap.place();
  gap.chunk->entities()[gap.row] = moved;
  gap.chunk->arrived = world.clock;
  const Cell* from = last.chunk->cells.data();
  for (const Cell& to : std::span(gap.chunk->cells).subspan(1)) {
    copy_value(to.at(gap.row), (++from)->at(last.row), to.stride);
  }
  return last;
}

}  // namespace throng::detail::ecs
