#include "core/memory/range_allocator.hpp"

#include <iterator>

namespace throng::detail {

void RangeAllocator::add_block(std::uint64_t address, std::uint64_t size) { add_free_range(address, size, address); }

void RangeAllocator::remove_block(std::uint64_t address) noexcept {
  const auto range = ranges_.find(address);
  free_.erase({range->second.size, address});
  ranges_.erase(range);
}

std::optional<std::uint64_t> RangeAllocator::allocate(std::uint64_t size) {
  const auto best = free_.lower_bound({size, 0});
  if (best == free_.end()) return std::nullopt;
  const std::uint64_t address = best->second;
  Range& range = ranges_.find(address)->second;
  if (range.size > size) add_free_range(address + size, range.size - size, range.block);
  range.size = size;
  range.set_node = free_.extract(best);
  return address;
}

bool RangeAllocator::free(std::uint64_t address) noexcept {
  auto range = ranges_.find(address);
  const std::uint64_t block = range->second.block;

  if (const auto next = std::next(range); joins(next, block)) {
    free_.erase({next->second.size, next->first});
    range->second.size += next->second.size;
    ranges_.erase(next);
  }
  if (address != block && joins(std::prev(range), block)) {
    const auto previous = std::prev(range);
    free_.erase({previous->second.size, previous->first});
    previous->second.size += range->second.size;
    previous->second.set_node.swap(range->second.set_node);
    ranges_.erase(range);
    range = previous;
  }
  range->second.set_node.value() = {range->second.size, range->first};
  free_.insert(free_.end(), std::move(range->second.set_node));

  const auto after = std::next(range);
  return range->first == block && (after == ranges_.end() || after->second.block != block);
}

void RangeAllocator::add_free_range(std::uint64_t address, std::uint64_t size, std::uint64_t block) {
  FreeRanges::node_type set_node = free_.extract(free_.emplace(size, address).first);
  ranges_.emplace(address, Range{.size = size, .block = block});
  free_.insert(free_.end(), std::move(set_node));
}

bool RangeAllocator::joins(Ranges::iterator neighbour, std::uint64_t block) const noexcept {
  return neighbour != ranges_.end() && neighbour->second.block == block && neighbour->second.set_node.empty();
}

}  // namespace throng::detail
