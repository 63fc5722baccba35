#pragma once

#include <span>
#include <vector>

#include "ecs/rows.hpp"

namespace throng::detail::ecs {

/// Takes the rows of doomed entities out of their archetypes. A few go one by one. Many are a chain of cache misses
/// each, so they go archetype by archetype and column by column, where the misses overlap.
class Erasure {
 public:
  explicit Erasure(WorldState& world) noexcept : world_(world) {}

  /// Orders them, and makes room within the world's present plan. No entity is there twice.
  void plan(std::span<const Doomed> doomed);
  /// For when rows have moved since.
  void update_places() noexcept;
  /// The caller recycles the ids. Only each other may be linked to them.
  void commit() noexcept;

 private:
  /// Those in `ordered_`, up to `end`, that have one archetype.
  struct Group {
    Archetype* archetype = nullptr;
    std::uint32_t end = 0;
  };

  void group_as_given(std::span<const Doomed> doomed);
  void group_by_page(std::span<const Doomed> doomed);
  void pair_gaps_with_last_rows(const Archetype& archetype, std::span<const Doomed> doomed) noexcept;

  WorldState& world_;
  std::vector<Doomed> ordered_;
  std::vector<Group> groups_;
  std::vector<std::uint32_t> keys_;
  std::vector<std::uint32_t> starts_;  // By key.
  std::vector<RowMove> moves_;
  std::vector<std::uint8_t> last_is_doomed_;
};

}  // namespace throng::detail::ecs
