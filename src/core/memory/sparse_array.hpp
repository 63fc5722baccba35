#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace throng::detail {

/// An array over all 32-bit indices that takes memory only near the indices in use. An element that was never touched
/// counts as `T{}`. The first 2,048 elements, which are all that most arrays have, are one flat vector; the others are
/// in leaves of 2,048.
template <class T>
class SparseArray {
 public:
  /// Null, or a `T{}`, for an index that was never touched.
  [[nodiscard]] const T* find(std::uint32_t index) const noexcept {
    if (index < near_.size()) [[likely]]
      return &near_[index];
    if (index < leaf_size || index / leaf_size >= leaves_.size()) return nullptr;
    const std::vector<T>& leaf = leaves_[index / leaf_size];
    return index % leaf_size < leaf.size() ? &leaf[index % leaf_size] : nullptr;
  }

  /// Makes the element exist. Other elements may move.
  T& touch(std::uint32_t index) {
    if (index >= leaf_size && index / leaf_size >= leaves_.size()) leaves_.resize(index / leaf_size + 1);
    std::vector<T>& leaf = index < leaf_size ? near_ : leaves_[index / leaf_size];
    if (index % leaf_size >= leaf.size()) leaf.resize(index % leaf_size + 1);
    return leaf[index % leaf_size];
  }

  /// Only for an index that was touched.
  const T& operator[](std::uint32_t index) const noexcept {
    return index < leaf_size ? near_[index] : leaves_[index / leaf_size][index % leaf_size];
  }
  T& operator[](std::uint32_t index) noexcept { return const_cast<T&>(std::as_const(*this)[index]); }

 private:
  static constexpr std::uint32_t leaf_size = 2048;

  std::vector<T> near_;
  std::vector<std::vector<T>> leaves_;
};

}  // namespace throng::detail
