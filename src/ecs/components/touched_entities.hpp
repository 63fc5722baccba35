#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace throng::detail::ecs {

/// The entities that an index must look at again, each listed once. Whoever changes a row adds to it.
class TouchedEntities {
 public:
  /// Makes room to touch the entity indices below `count`.
  void cover(std::size_t count) {
    if (flags_.size() >= count) return;
    indices_.reserve(count);
    flags_.resize(count);
  }
  void touch(std::uint32_t index) noexcept {
    if (std::exchange(flags_[index], 1) == 0) indices_.push_back(index);
  }
  [[nodiscard]] std::span<const std::uint32_t> indices() const noexcept { return indices_; }
  void clear() noexcept {
    for (const std::uint32_t index : indices_) flags_[index] = 0;
    indices_.clear();
  }

  /// Until it is, the index will look at every entity, and there may be no room to touch one.
  bool complete = false;

 private:
  std::vector<std::uint16_t> flags_;  // Not bytes, whose stores could alias anything.
  std::vector<std::uint32_t> indices_;
};

}  // namespace throng::detail::ecs
