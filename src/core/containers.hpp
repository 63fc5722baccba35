#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace throng::detail {

/// Reserves room for `count` more elements, growing geometrically, so that the next `count` insertions cannot fail. A
/// call that must leave its object unchanged when it fails does this first.
template <class T>
void reserve_more(std::vector<T>& vector, std::size_t count = 1) {
  if (vector.capacity() - vector.size() < count) vector.reserve(std::max(vector.size() + count, vector.capacity() * 2));
}

}  // namespace throng::detail
