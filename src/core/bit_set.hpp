#pragma once

#include <cstdint>
#include <vector>

#include "core/bits.hpp"

namespace throng::detail {

/// A growable array of bits in which the next clear bit is quick to find, for allocators that hand out the lowest free
/// index. A second level of bits lets the search skip 4,096 set ones at a step.
class BitSet {
 public:
  /// Makes room for the bits below `count`, so that `set` and `reset` cannot fail.
  void grow(std::uint32_t count) {
    const std::uint32_t words = divide_up(count, 64);
    if (words <= words_.size()) return;
    full_.resize(divide_up(words, 64));
    words_.resize(words);
  }

  void set(std::uint32_t index) noexcept {
    words_[index / 64] |= bit_of(index);
    if (words_[index / 64] == ~std::uint64_t{0}) full_[index / 4096] |= bit_of(index / 64);
  }

  void reset(std::uint32_t index) noexcept {
    words_[index / 64] &= ~bit_of(index);
    full_[index / 4096] &= ~bit_of(index / 64);
  }

  /// The first clear bit at or after `from`. Bits that there is no room for are clear.
  [[nodiscard]] std::uint32_t next_clear(std::uint32_t from) const noexcept {
    const auto words = static_cast<std::uint32_t>(words_.size());
    if (from / 64 >= words) return from;
    const std::uint32_t word_end = from / 64 * 64 + 64;
    if (const std::uint32_t near = find_bit(words_.data(), from, word_end, false); near < word_end) return near;
    const std::uint32_t word = find_bit(full_.data(), from / 64 + 1, words, false);
    return word * 64 + (word < words ? lowest_bit(~words_[word]) : 0);
  }

 private:
  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> full_;  // A bit for each word that has no clear bit.
};

}  // namespace throng::detail
