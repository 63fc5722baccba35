#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "ecs/storage/column.hpp"

namespace throng::detail::ecs {

struct Archetype;

/// One column's part of one chunk: where its values are on the CPU, when they were written, and whether the device has
/// newer ones.
///
/// `ahead` is kept here as well as in the mirror because the two know different things. A mirror sees only that a
/// command declared a write to it, so it must take every page for changed. The ECS knows which chunks a system ran
/// over, and reads this flag on each row move.
struct Cell {
  std::byte* data = nullptr;
  std::uint32_t stride = 0;
  std::uint32_t units = 0;     ///< The marks that one value takes in `page`.
  Page* page = nullptr;        ///< The mirror's record of it, while a chunk's column is attached.
  std::uint64_t written = 0;   ///< The tick of the last write access.
  std::uint32_t prefetch = 0;  ///< The transfer that is bringing its newest values, if any.
  bool ahead = false;          ///< The device has values that the CPU lacks. Never for a chunk with no rows.
  bool wanted = false;         ///< By a `Fetch`.

  [[nodiscard]] std::byte* at(std::size_t row) const noexcept { return data + row * stride; }
};

/// Up to 4,096 rows of one archetype, which is one page of each of its columns. It is the unit of iteration, of
/// parallel work and of change stamps.
struct Chunk {
  Archetype* archetype = nullptr;
  std::vector<Cell> cells;
  std::uint32_t first_place = 0;
  std::uint32_t page = 0;
  std::uint64_t arrived = 0;  ///< The tick at which a row last came, which changes every column.

  [[nodiscard]] Entity* entities() const noexcept { return reinterpret_cast<Entity*>(cells.front().data); }
  /// Rows in use.
  [[nodiscard]] std::uint32_t count() const noexcept;
  [[nodiscard]] std::span<const Entity> live_entities() const noexcept { return {entities(), count()}; }
  /// The number in the archetype of one of this chunk's rows.
  [[nodiscard]] std::uint32_t archetype_row(std::uint32_t row) const noexcept;
};

/// The position of one row: a chunk and a row in it. It is valid until the next structural change.
struct RowAt {
  Chunk* chunk = nullptr;
  std::uint32_t row = 0;

  [[nodiscard]] std::byte* value(std::size_t column) const noexcept { return chunk->cells[column].at(row); }
  [[nodiscard]] std::uint32_t place() const noexcept { return chunk->first_place + row; }
};

/// Whether a value is one to four words, as most are.
constexpr bool is_small(std::size_t size) noexcept { return size <= 16 && size % 4 == 0; }

/// Copies a value that the caller may have just stored. Loads no wider than those stores need not wait for them.
inline void copy_fresh_value(std::byte* to, const std::byte* from, std::size_t size) noexcept {
  if (!is_small(size)) return void(std::memmove(to, from, size));
  std::memmove(to, from, 4);
  if (size > 4) std::memmove(to + 4, from + 4, 4);
  if (size > 8) std::memmove(to + 8, from + 8, 4);
  if (size > 12) std::memmove(to + 12, from + 12, 4);
}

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

/// The cached result of adding, setting or removing one list of components in one archetype: the archetype that it
/// leads to, with rules applied, and the values to copy.
struct Edge {
  static constexpr std::size_t max_narrow_copies = 32;

  /// One value's part in the move.
  struct Copy {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::size_t size = 0;
  };

  std::uint64_t key = 0;
  Archetype* to = nullptr;
  bool plain = false;                       ///< On the CPU, the copies below are all there is to taking it.
  bool narrow = false;                      ///< It is plain, leads elsewhere, and has few copies.
  std::vector<Copy> kept;                   ///< From column to column.
  std::vector<Copy> dropped;                ///< From a column to nowhere.
  std::vector<Copy> given;                  ///< From a position in the list to a column.
  std::vector<ComponentState*> components;  ///< As listed.
};

/// The table of all entities that have exactly one set of components, with a column for each that is not a tag. Rows
/// are dense, and column zero holds the entities themselves.
struct Archetype {
  static constexpr std::uint32_t absent = UINT32_MAX;

  Archetype(ComponentSet set, ComponentState& entity_column, std::pmr::memory_resource& memory);
  Archetype(const Archetype&) = delete;
  Archetype& operator=(const Archetype&) = delete;
  ~Archetype();

  /// Zero for a tag.
  [[nodiscard]] std::uint32_t column_of(ComponentId id) const noexcept {
    return number_of(id) < column_by_id.size() ? column_by_id[number_of(id)] : absent;
  }
  [[nodiscard]] bool has(ComponentId id) const noexcept { return column_of(id) != absent; }
  [[nodiscard]] bool matches(std::span<const ComponentId> with, std::span<const ComponentId> without) const noexcept;

  [[nodiscard]] bool is_lent() const noexcept { return lent != absent; }
  [[nodiscard]] std::uint32_t chunk_rows() const noexcept { return 1u << shift; }
  [[nodiscard]] RowAt at(std::uint32_t row) const noexcept { return {chunks[row >> shift].get(), row & row_mask}; }
  [[nodiscard]] std::span<const std::unique_ptr<Chunk>> used_chunks() const noexcept {
    return {chunks.data(), (std::size_t{size} + chunk_rows() - 1) >> shift};
  }

  /// Calls `visit(first of them, how many came before, how many)` for each chunk's share of `count` rows from `first`.
  template <class Visit>
  void for_each_piece(std::uint32_t first, std::uint32_t count, Visit&& visit) const {
    for (std::uint32_t done = 0; done < count;) {
      const RowAt start = at(first + done);
      const std::uint32_t piece = std::min(count - done, chunk_rows() - start.row);
      visit(start, done, piece);
      done += piece;
    }
  }

  /// Throws if the component is locked here. `writer` is the subject of "cannot write".
  void require_unlocked(const ComponentState& component, std::string_view writer) const;
  /// Runs the destructors of one column's values.
  void destroy_values(std::size_t column, std::uint32_t first, std::uint32_t count) noexcept;
  /// For when a component has gained or lost a role.
  void roles_changed() noexcept;

  std::uint32_t size = 0;      ///< While it is `lent`, only an upper bound.
  std::uint32_t capacity = 0;  ///< On the CPU. Chunks past this have their room on the device alone.
  std::uint32_t shift = 0;
  std::uint32_t row_mask = 0;
  /// Its rows are bytes that nothing observes, so they can take the short paths.
  bool plain = false;
  bool mirrored = false;  ///< A column of it, or the entity table, has been on the device.
  std::vector<std::unique_ptr<Chunk>> chunks;
  const Edge* last_edge = nullptr;
  std::unordered_map<std::uint64_t, Edge> edges;
  ComponentSet components;
  std::vector<Column> columns;
  std::vector<std::uint32_t> column_by_id;
  Demand arrivals;
  std::uint32_t lent = absent;   ///< Its number in `DeviceRows`, while its rows are ahead on the device.
  std::uint32_t batch = absent;  ///< Scratch while moves or destroys are sorted by archetype.
};

inline std::uint32_t Chunk::archetype_row(std::uint32_t row) const noexcept { return (page << archetype->shift) + row; }

inline std::uint32_t Chunk::count() const noexcept {
  return std::min(archetype->size - std::min(archetype->size, archetype_row(0)), archetype->chunk_rows());
}

}  // namespace throng::detail::ecs
