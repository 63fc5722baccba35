#include "ecs/erasure.hpp"

#include <algorithm>
#include <utility>

#include "core/containers.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::size_t fewest_erased_together = 32;

/// Hooks may look at the world, which must then be whole.
bool has_hooks(const Archetype& archetype) noexcept {
  return !std::ranges::all_of(archetype.components, &ComponentState::trivial);
}

}  // namespace

void Erasure::plan(std::span<const Doomed> doomed) {
  groups_.clear();
  ordered_.resize(doomed.size());
  doomed.size() < fewest_erased_together ? group_as_given(doomed) : group_by_page(doomed);
  std::uint32_t first = 0;
  for (const auto [archetype, end] : groups_) {
    if (!archetype->plain || archetype->mirrored) expect_moves(world_, archetype, nullptr, end - first);
    first = end;
  }
}

void Erasure::group_as_given(std::span<const Doomed> doomed) {
  for (std::uint32_t i = 0; i < doomed.size(); ++i) {
    ordered_[i] = doomed[i];
    groups_.push_back({world_.storage->at(doomed[i].place).chunk->archetype, i + 1});
  }
}

/// A counting sort: archetypes as they first come, and in each its pages from the last.
void Erasure::group_by_page(std::span<const Doomed> doomed) {
  const Storage& storage = *world_.storage;
  keys_.resize(doomed.size());
  moves_.clear();
  last_is_doomed_.clear();
  reserve_more(moves_, doomed.size());
  reserve_more(last_is_doomed_, doomed.size());
  reserve_more(groups_, std::min(doomed.size(), storage.archetypes().size()));
  // Until the sort, a group's `end` is the key of its first page.
  std::uint32_t key_count = 0;
  for (std::size_t i = 0; i < doomed.size(); ++i) {
    const Chunk& chunk = *storage.at(doomed[i].place).chunk;
    Archetype& archetype = *chunk.archetype;
    if (archetype.batch == Archetype::absent) {
      key_count += static_cast<std::uint32_t>(archetype.used_chunks().size());
      archetype.batch = key_count - 1;
      groups_.push_back({&archetype, archetype.batch});
    }
    keys_[i] = archetype.batch - chunk.page;
  }
  for (const Group& group : groups_) group.archetype->batch = Archetype::absent;

  starts_.resize(key_count);
  std::ranges::fill(starts_, 0);
  for (const std::uint32_t key : keys_) ++starts_[key];
  std::uint32_t total = 0;
  for (std::uint32_t& start : starts_) total += std::exchange(start, total);
  for (std::size_t i = 0; i < doomed.size(); ++i) ordered_[starts_[keys_[i]]++] = doomed[i];
  for (Group& group : groups_) group.end = starts_[group.end];
}

void Erasure::update_places() noexcept {
  for (Doomed& one : ordered_) one.place = world_.storage->entities[one.entity.index].place;
}

/// Only the gaps among the rows that remain are filled, and only with survivors, so no row moves twice.
void Erasure::pair_gaps_with_last_rows(const Archetype& archetype, std::span<const Doomed> doomed) noexcept {
  const std::uint32_t remaining = archetype.size - static_cast<std::uint32_t>(doomed.size());
  moves_.clear();
  last_is_doomed_.assign(doomed.size(), 0);
  for (const Doomed& one : doomed) {
    const RowAt at = world_.storage->at(one.place);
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

void Erasure::commit() noexcept {
  const Within hooks_may_run(world_.iterating);
  std::uint32_t first = 0;
  for (const auto [archetype, end] : groups_) {
    const auto doomed = std::span(ordered_).subspan(first, end - first);
    first = end;
    if (ordered_.size() < fewest_erased_together || has_hooks(*archetype)) {
      for (const Doomed& one : doomed) erase_entity(world_, one.entity);
    } else {
      pair_gaps_with_last_rows(*archetype, doomed);
      erase_rows(world_, *archetype, doomed, moves_);
    }
  }
  ++world_.revision;
}

}  // namespace throng::detail::ecs
