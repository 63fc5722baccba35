#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

namespace throng::detail {

/// A stable sort of items by small integer keys, in time linear in the items and the keys. It allocates nothing.
///
/// `for_each(visit)` is called twice, and both times calls `visit(key, item)` for the same items in the same order.
/// `put(place, item)` then stores each, at places that count up from `first`. `ends` has a word for each possible key,
/// and is left with the place after that key's last item.
template <class ForEach, class Put>
void counting_sort(std::span<std::uint32_t> ends, ForEach&& for_each, Put&& put, std::uint32_t first = 0) {
  std::ranges::fill(ends, 0U);
  for_each([&](std::uint32_t key, const auto& /*item*/) { ++ends[key]; });
  for (std::uint32_t& end : ends) first += std::exchange(end, first);
  for_each([&](std::uint32_t key, const auto& item) { put(ends[key]++, item); });
}

}  // namespace throng::detail
