#pragma once

#include <span>

#include "ecs/device/coherence.hpp"
#include "mirror/pages/row_move.hpp"

// The steps from which every change of rows is made. An operation first calls `Storage::begin_plan` and the `expect_`
// functions, which can fail but change nothing that shows, and then the rest, which cannot fail. These keep finalizers,
// indexes and the device informed; `coherence` is null for a world with no context. The inline short cuts at the end
// are for `plain` archetypes, and their callers tell the device themselves, through row_mirroring.hpp.
namespace throng::detail::ecs {

/// Write access to a part of one value, which is returned whole.
std::byte* write_value(Storage& storage, RowAt at, std::size_t column, ByteRange part) noexcept;
/// Write access to all of a chunk's values of one column, from before a system runs until after. It too needs them
/// fetched.
void begin_writing(Chunk& chunk, std::size_t column, std::uint64_t tick) noexcept;
void end_writing(Chunk& chunk, std::size_t column) noexcept;

/// Makes room for `count` entities to go from one archetype to another or the same. `from` is null for new entities,
/// and `to` for those to be destroyed. With `replacing`, values that are given may come `after_removal`.
/// Values that are removed must be fetched for finalizers as well.
void expect_moves(Storage& storage, Coherence* coherence, const Archetype* from, Archetype* to, std::size_t count,
                  bool replacing = false);

void grow_rows(Storage& storage, Coherence* coherence, Archetype& archetype, std::size_t rows);
/// Makes room on both sides for `rows` rows in all.
inline void expect_rows(Storage& storage, Coherence* coherence, Archetype& archetype, std::size_t rows) {
  if (archetype.capacity < rows) [[unlikely]] {
    grow_rows(storage, coherence, archetype, rows);
  }
}

/// Whether moving or ending its values runs the user's code. That may look at the world, which must then have no gaps.
inline bool has_hooks(const Archetype& archetype) noexcept {
  return !archetype.plain && !std::ranges::all_of(archetype.components, &ComponentState::trivial);
}

/// What becomes of the row that an entity leaves: it is filled with the archetype's last, or left for `close_gaps`.
enum class Gap : std::uint8_t { close, leave };

/// Puts an entity, which may be new, in `to`. It keeps the values that `to` has room for, except where `values` gives
/// others; what is left is derived. Links are the caller's business.
void place_entity(Storage& storage, Coherence* coherence, Entity entity, Archetype& to, std::span<const Value> values,
                  Gap gap = Gap::close) noexcept;

/// A live entity that is to be destroyed, and where it is.
struct Doomed {
  Entity entity;
  std::uint32_t place = nowhere;
};

/// Destroys a live entity and its values, but for what `RowEraser` sees to.
void erase_entity(Storage& storage, Coherence* coherence, Entity entity) noexcept;
/// The same for many of an archetype that has no hooks. It leaves their rows as gaps.
void end_rows(Storage& storage, const Archetype& archetype, std::span<const Doomed> doomed) noexcept;

/// Makes the values of `count` rows after the archetype's last, or throws having made none. `fill(column, to, first,
/// count)` makes a piece of them in the same way.
void construct_rows(Archetype& archetype, std::uint32_t count,
                    FunctionRef<void(std::size_t, std::byte*, std::uint32_t, std::uint32_t)> fill);
/// Gives those rows new entities, and writes them to `entities` unless that is null.
void spawn_rows(Storage& storage, Archetype& archetype, std::uint32_t count, Entity* entities) noexcept;

/// Takes the row after the archetype's last, for which there must be room.
inline RowAt append_row(Storage& storage, Archetype& archetype, Slot& slot) noexcept {
  const RowAt at = archetype.at(archetype.size++);
  at.chunk->arrived = storage.clock;
  slot.place = at.place();
  return at;
}

/// Fills a vacated row of a plain archetype with its last, on the CPU. Returns where that was.
[[gnu::always_inline]] inline RowAt close_plain_gap(Storage& storage, RowAt gap) noexcept {
  Archetype& archetype = *gap.chunk->archetype;
  const RowAt last = archetype.at(--archetype.size);
  if (last.place() == gap.place()) return last;
  const Entity moved = last.chunk->entities()[last.row];
  storage.entities[moved.index].place = gap.place();
  gap.chunk->entities()[gap.row] = moved;
  gap.chunk->arrived = storage.clock;
  const Cell* from = last.chunk->cells.data();
  for (const Cell& to : std::span(gap.chunk->cells).subspan(1)) {
    copy_value(to.at(gap.row), (++from)->at(last.row), to.stride);
  }
  return last;
}

}  // namespace throng::detail::ecs
