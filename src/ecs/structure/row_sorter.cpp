#include "ecs/structure/row_sorter.hpp"

#include <algorithm>
#include <utility>

#include "core/containers.hpp"

namespace throng::detail::ecs {

void RowSorter::start(std::size_t count) {
  for (const Touched& chunk : touched_) blocks_[std::exchange(block_by_chunk_[chunk.number], none)] = {};
  touched_.clear();
  groups_.clear();
  const std::size_t chunks = std::min<std::size_t>(count, storage_.chunk_number_end());
  if (block_by_chunk_.size() < storage_.chunk_number_end()) block_by_chunk_.resize(storage_.chunk_number_end(), none);
  if (blocks_.size() < chunks) blocks_.resize(chunks);
  if (rows_.size() < count) rows_.resize(count);
  reserve_more(touched_, chunks);
  reserve_more(groups_, chunks);
}

std::uint32_t RowSorter::open_block(std::uint32_t chunk) noexcept {
  const Chunk& opened = *storage_.chunks()[chunk];
  touched_.push_back({opened.archetype, opened.archetype_row(0), chunk});
  return static_cast<std::uint32_t>(touched_.size() - 1);
}

void RowSorter::sort() noexcept {
  std::ranges::sort(touched_, [](const Touched& a, const Touched& b) {
    if (a.archetype == b.archetype) return a.first_row < b.first_row;
    return std::ranges::lexicographical_compare(a.archetype->components, b.archetype->components, named_before);
  });
  groups_.clear();
  std::uint32_t* end = rows_.data();
  for (const Touched& chunk : touched_) {
    if (groups_.empty() || groups_.back().archetype != chunk.archetype)
      groups_.push_back({chunk.archetype, {end, end}});
    Block& block = blocks_[std::exchange(block_by_chunk_[chunk.number], none)];
    for_each_bit(std::exchange(block.used, 0), [&](std::uint32_t word) {
      const std::uint32_t first = chunk.first_row + word * 64;
      for_each_bit(std::exchange(block.words[word], 0), [&](std::uint32_t bit) { *end++ = first + bit; });
    });
    groups_.back().rows = {groups_.back().rows.data(), end};
  }
  touched_.clear();
}

}  // namespace throng::detail::ecs
