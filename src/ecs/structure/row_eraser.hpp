#pragma once

#include <span>
#include <vector>

#include "ecs/structure/row_sorter.hpp"
#include "ecs/structure/rows.hpp"

namespace throng::detail::ecs {

/// What decides which rows fill the gaps of destroyed entities, and the order in which their ids come back.
enum class EraseOrder : std::uint8_t {
  as_given,  ///< The order of a direct call's entities.
  by_row     ///< Their rows alone, as at a sync point.
};

/// Removes the rows of destroyed entities from their archetypes and fills the gaps. They are sorted by archetype and
/// moved column by column, except for those with hooks and the few of a small direct call, which go one by one.
class RowEraser {
 public:
  RowEraser(Storage& storage, Coherence* coherence, Executor& executor) noexcept
      : storage_(storage), coherence_(coherence), executor_(executor), sorter_(storage) {}

  /// Orders them, and makes room within the world's present plan. No entity is there twice.
  void plan(std::span<const Doomed> doomed, EraseOrder order);
  /// For when rows have moved since.
  void update_places() noexcept;
  /// Takes what `plan` was given. Only each other may be linked to them.
  void commit(std::span<const Doomed> doomed) noexcept;

 private:
  /// Those in `ordered_`, up to `end`, that have one archetype.
  struct Group {
    Archetype* archetype = nullptr;
    std::uint32_t end = 0;
  };

  void group_as_given(std::span<const Doomed> doomed);
  void group_by_page(std::span<const Doomed> doomed);
  void group_by_row(std::span<const Doomed> doomed) noexcept;
  std::span<const RowMove> pair_gaps_with_last_rows(const Archetype& archetype,
                                                    std::span<const Doomed> doomed) noexcept;

  Storage& storage_;
  Coherence* coherence_;
  Executor& executor_;
  EraseOrder order_ = EraseOrder::as_given;
  RowSorter sorter_;
  std::vector<Doomed> ordered_;
  std::vector<Group> groups_;
  std::vector<std::uint32_t> keys_;
  std::vector<std::uint32_t> ends_;  // By key.
  std::vector<RowMove> moves_;
  std::vector<std::uint8_t> last_is_doomed_;
};

}  // namespace throng::detail::ecs
