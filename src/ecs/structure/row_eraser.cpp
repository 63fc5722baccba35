#include "ecs/structure/row_eraser.hpp"

#include <algorithm>
#include <utility>

#include "core/containers.hpp"
#include "core/counting_sort.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::size_t fewest_erased_together = 32;

/// Hooks may look at the world, which must then be whole.
bool has_hooks(const Archetype& archetype) noexcept {
  return !std::ranges::all_of(archetype.components, &ComponentState::trivial);
}

}  // namespace

void RowEraser::plan(std::span<const Doomed> doomed) {
  groups_.clear();
  ordered_.resize(doomed.size());
  doomed.size() < fewest_erased_together ? group_as_given(doomed) : group_by_page(doomed);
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
  moves_.clear();
  last_is_doomed_.clear();
  reserve_more(moves_, doomed.size());
  reserve_more(last_is_doomed_, doomed.size());
  reserve_more(groups_, std::min(doomed.size(), storage_.archetypes().size()));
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

void RowEraser::update_places() noexcept {
  for (Doomed& one : ordered_) one.place = storage_.entities[one.entity.index].place;
}

/// Only the gaps among the rows that remain are filled, and only with survivors, so no row moves twice.
void RowEraser::pair_gaps_with_last_rows(const Archetype& archetype, std::span<const Doomed> doomed) noexcept {
  const std::uint32_t remaining = archetype.size - static_cast<std::uint32_t>(doomed.size());
  moves_.clear();
  last_is_doomed_.assign(doomed.size(), 0);
  for (const Doomed& one : doomed) {
    const RowAt at = storage_.at(one.place);
    if (const std::uint32_t row = at.chunk->archetype_row(at.row); row < remaining) {
      moves_.push_back({.to = row});
    } else {
      last_is_doomed_[row - remaining] = 1;
    }
  }
  std::uint32_t last = archetype.size;
  for (RowMove& move : moves_) {
    for (--last; last_is_doomed_[last - remaining] != 0;) --last;
    move.from = last;
  }
}

void RowEraser::commit() noexcept {
  const DepthScope hooks_may_run(storage_.activity.iterating);
  std::uint32_t first = 0;
  for (const auto [archetype, end] : groups_) {
    const auto doomed = std::span(ordered_).subspan(first, end - first);
    first = end;
    if (ordered_.size() < fewest_erased_together || has_hooks(*archetype)) {
      for (const Doomed& one : doomed) erase_entity(storage_, coherence_, one.entity);
    } else {
      pair_gaps_with_last_rows(*archetype, doomed);
      erase_rows(storage_, coherence_, executor_, *archetype, doomed, moves_);
    }
  }
  ++storage_.revision;
}

}  // namespace throng::detail::ecs
