#include "ecs/structure/row_eraser.hpp"

#include <algorithm>
#include <ranges>

#include "core/containers.hpp"
#include "core/counting_sort.hpp"
#include "ecs/structure/gaps.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::size_t fewest_erased_together = 32;

}  // namespace

void RowEraser::plan(std::span<const Doomed> doomed, EraseOrder order) {
  order_ = order;
  groups_.clear();
  ordered_.resize(doomed.size());
  if (moves_.size() < doomed.size()) moves_.resize(doomed.size());
  reserve_more(groups_, std::min(doomed.size(), storage_.archetypes().size()));
  if (order == EraseOrder::by_row) {
    sorter_.start(doomed.size());
    group_by_row(doomed);
  } else {
    doomed.size() < fewest_erased_together ? group_as_given(doomed) : group_by_page(doomed);
  }
  std::uint32_t first = 0;
  for (const auto [archetype, end] : groups_) {
    if (!archetype->plain || archetype->mirrored) expect_moves(storage_, coherence_, archetype, nullptr, end - first);
    first = end;
  }
}

void RowEraser::group_as_given(std::span<const Doomed> doomed) {
  for (std::uint32_t i = 0; i < doomed.size(); ++i) {
    ordered_[i] = doomed[i];
    groups_.push_back({storage_.at(doomed[i].place).chunk->archetype, i + 1});
  }
}

/// Archetypes as they first come, and in each its pages from the last.
void RowEraser::group_by_page(std::span<const Doomed> doomed) {
  keys_.resize(doomed.size());
  last_is_doomed_.clear();
  reserve_more(last_is_doomed_, doomed.size());
  // Until the sort, a group's `end` is the key of its first page.
  std::uint32_t key_count = 0;
  for (std::size_t i = 0; i < doomed.size(); ++i) {
    const Chunk& chunk = *storage_.at(doomed[i].place).chunk;
    Archetype& archetype = *chunk.archetype;
    if (archetype.batch == Archetype::absent) {
      key_count += static_cast<std::uint32_t>(archetype.used_chunks().size());
      archetype.batch = key_count - 1;
      groups_.push_back({&archetype, archetype.batch});
    }
    keys_[i] = archetype.batch - chunk.page;
  }
  for (const Group& group : groups_) group.archetype->batch = Archetype::absent;

  ends_.resize(key_count);
  const auto for_each_row = [&](auto&& visit) {
    for (std::size_t i = 0; i < doomed.size(); ++i) visit(keys_[i], doomed[i]);
  };
  counting_sort(ends_, for_each_row, [this](std::uint32_t at, const Doomed& one) { ordered_[at] = one; });
  for (Group& group : groups_) group.end = ends_[group.end];
}

/// `doomed` may be `ordered_` itself.
void RowEraser::group_by_row(std::span<const Doomed> doomed) noexcept {
  for (const Doomed& one : doomed) sorter_.add(one.place);
  sorter_.sort();
  groups_.clear();
  std::uint32_t end = 0;
  for (const auto [archetype, rows] : sorter_.groups()) {
    for (const std::uint32_t row : rows) {
      const RowAt at = archetype->at(row);
      ordered_[end++] = {at.chunk->entities()[at.row], at.place()};
    }
    groups_.push_back({archetype, end});
  }
}

void RowEraser::update_places() noexcept {
  for (Doomed& one : ordered_) one.place = storage_.entities[one.entity.index].place;
  if (order_ == EraseOrder::by_row) group_by_row(ordered_);
}

/// Only the gaps among the rows that remain are filled, and only with survivors, so no row moves twice.
std::span<const RowMove> RowEraser::pair_gaps_with_last_rows(const Archetype& archetype,
                                                             std::span<const Doomed> doomed) noexcept {
  const std::uint32_t remaining = archetype.size - static_cast<std::uint32_t>(doomed.size());
  std::size_t filled = 0;
  last_is_doomed_.assign(doomed.size(), 0);
  for (const Doomed& one : doomed) {
    const RowAt at = storage_.at(one.place);
    if (const std::uint32_t row = at.chunk->archetype_row(at.row); row < remaining) {
      moves_[filled++].to = row;
    } else {
      last_is_doomed_[row - remaining] = 1;
    }
  }
  const auto moves = std::span(moves_).first(filled);
  std::uint32_t last = archetype.size;
  for (RowMove& move : moves) {
    for (--last; last_is_doomed_[last - remaining] != 0;) --last;
    move.from = last;
  }
  return moves;
}

void RowEraser::commit(std::span<const Doomed> doomed) noexcept {
  const DepthScope hooks_may_run(storage_.activity.iterating);
  const bool by_row = order_ == EraseOrder::by_row;
  std::uint32_t first = 0;
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    Archetype& archetype = *groups_[group].archetype;
    const auto ending = std::span(ordered_).subspan(first, groups_[group].end - first);
    first = groups_[group].end;
    if ((!by_row && doomed.size() < fewest_erased_together) || has_hooks(archetype)) {
      for (const Doomed& one : ending) erase_entity(storage_, coherence_, one.entity);
      continue;
    }
    const auto moves = by_row ? pair_gaps_rising(archetype, sorter_.groups()[group].rows, moves_)
                              : pair_gaps_with_last_rows(archetype, ending);
    end_rows(storage_, archetype, ending);
    close_gaps(storage_, coherence_, executor_, archetype, ending.size(), moves);
  }
  if (by_row) {
    for (const Doomed& one : std::views::reverse(ordered_)) storage_.entities.recycle(one.entity);
  } else {
    for (const Doomed& one : doomed) storage_.entities.recycle(one.entity);
  }
  ++storage_.revision;
}

}  // namespace throng::detail::ecs
