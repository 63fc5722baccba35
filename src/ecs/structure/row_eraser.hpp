#pragma once

#include <span>
#include <vector>

#include "ecs/structure/rows.hpp"

namespace throng::detail::ecs {

/// Removes the rows of destroyed entities from their archetypes and fills the gaps. A few are removed one by one. Many
/// are sorted by archetype and page and moved column by column, so that their cache misses overlap.
class RowEraser {
 public:
  RowEraser(Storage& storage, Coherence* coherence, Executor& executor) noexcept
      : storage_(storage), coherence_(coherence), executor_(executor) {}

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

  Storage& storage_;
  Coherence* coherence_;
  Executor& executor_;
  std::vector<Doomed> ordered_;
  std::vector<Group> groups_;
  std::vector<std::uint32_t> keys_;
  std::vector<std::uint32_t> ends_;  // By key.
  std::vector<RowMove> moves_;
  std::vector<std::uint8_t> last_is_doomed_;
};

}  // namespace throng::detail::ecs
