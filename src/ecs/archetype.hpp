#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "ecs/column.hpp"

namespace throng::detail::ecs {

struct Archetype;

/// Sorted by name, so that nothing depends on the order in which components were registered.
using ComponentSet = std::vector<ComponentState*>;

inline bool named_before(const ComponentState* a, const ComponentState* b) noexcept { return a->name < b->name; }

/// Adds the component to the set, or takes it out.
void include(ComponentSet& set, ComponentState& component, bool present);

/// One column's page in one chunk.
struct Cell {
  std::byte* data = nullptr;
  std::size_t stride = 0;
  Page* page = nullptr;        ///< The mirror's record of it, while a chunk's column is attached.
  std::uint64_t written = 0;   ///< The tick of the last write access.
  std::uint32_t prefetch = 0;  ///< The transfer that is bringing its newest values, if any.
  bool ahead = false;          ///< The device has values that the CPU lacks. Never for a chunk with no rows.
  bool wanted = false;         ///< By a `Fetch`.

  [[nodiscard]] std::byte* at(std::size_t row) const noexcept { return data + row * stride; }
};

/// The same page of each of an archetype's columns: the unit of iteration, of parallel work and of change ticks.
struct Chunk {
  Archetype* archetype = nullptr;
  std::vector<Cell> cells;
  std::uint32_t first_place = 0;
  std::uint32_t page = 0;
  std::uint64_t arrived = 0;  ///< The tick at which a row last came, which changes every column.

  [[nodiscard]] Entity* entities() const noexcept { return reinterpret_cast<Entity*>(cells.front().data); }
  /// Rows in use.
  [[nodiscard]] std::uint32_t count() const noexcept;
  /// The number in the archetype of one of this chunk's rows.
  [[nodiscard]] std::uint32_t archetype_row(std::uint32_t row) const noexcept;
};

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

/// Where adding or removing a list of components leads from one archetype, once rules have had their say.
struct Edge {
  static constexpr std::size_t max_narrow_copies = 32;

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

/// The entities that have one set of components, in dense rows. Column zero holds the entities themselves.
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

  /// Runs the destructors of one column's values.
  void destroy_values(std::size_t column, std::uint32_t first, std::uint32_t count) noexcept;
  /// For when a component has gained or lost a role.
  void reconsider() noexcept;

  std::uint32_t size = 0;
  std::uint32_t capacity = 0;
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
  std::uint32_t batch = absent;  ///< Scratch while moves or destroys are sorted by archetype.
};

inline std::uint32_t Chunk::archetype_row(std::uint32_t row) const noexcept { return (page << archetype->shift) + row; }

inline std::uint32_t Chunk::count() const noexcept {
  return std::min(archetype->size - std::min(archetype->size, archetype_row(0)), archetype->chunk_rows());
}

}  // namespace throng::detail::ecs
