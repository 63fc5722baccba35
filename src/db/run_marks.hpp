#pragma once

#include <vector>

#include "core/bits.hpp"

namespace throng::detail {

/// Records which of a table's rows belong to a `RowRun`, and where each run starts. Runs are placed by first fit, so
/// the bits need not be sparse.
class RunMarks {
 public:
  /// Makes room for runs that end at or before `end`.
  void reserve(std::uint32_t end) {
    const std::size_t words = end / 64 + 1;
    if (words <= follows_.size()) return;
    starts_.resize(words);
    follows_.resize(words);
  }

  void add(std::uint32_t first, std::uint32_t count) noexcept {
    starts_[first / 64] |= bit_of(first);
    for_each_mask(first + 1, count - 1, [this](std::uint32_t word, std::uint64_t mask) { follows_[word] |= mask; });
  }

  void remove(std::uint32_t first, std::uint32_t count) noexcept {
    starts_[first / 64] &= ~bit_of(first);
    for_each_mask(first, count, [this](std::uint32_t word, std::uint64_t mask) { follows_[word] &= ~mask; });
  }

  void clear() noexcept {
    starts_.clear();
    follows_.clear();
  }

  [[nodiscard]] bool in_run(std::uint32_t index) const noexcept {
    return index / 64 < follows_.size() && (test_bit(starts_.data(), index) || test_bit(follows_.data(), index));
  }

  /// The length of the run that starts here, or zero.
  [[nodiscard]] std::uint32_t length_at(std::uint32_t first) const noexcept {
    if (first / 64 >= follows_.size() || !test_bit(starts_.data(), first)) return 0;
    return find_bit(follows_.data(), first + 1, static_cast<std::uint32_t>(follows_.size() * 64), false) - first;
  }

 private:
  std::vector<std::uint64_t> starts_;
  std::vector<std::uint64_t> follows_;  // Set for every row of a run but its first.
};

}  // namespace throng::detail
