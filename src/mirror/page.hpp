#pragma once

#include <cstddef>
#include <cstdint>

#include "core/bits.hpp"
#include "gpu/allocator.hpp"

namespace throng::detail {

/// Which words of a page the CPU has written: a bit for each, and above those a bit for each 64 that may hold any.
class DirtyWords {
 public:
  DirtyWords() = default;
  /// `storage` is `storage_words(words)` zeroed words.
  DirtyWords(std::uint64_t* storage, std::uint32_t words) noexcept
      : summary_(storage), bits_(storage + divide_up(words, 4096)) {}

  /// One more than the bits need, so that `window` can always read a pair.
  static constexpr std::size_t storage_words(std::uint32_t words) {
    return std::size_t{divide_up(words, 4096)} + divide_up(words, 64) + 1;
  }

  explicit operator bool() const noexcept { return bits_ != nullptr; }
  [[nodiscard]] std::uint64_t* storage() const noexcept { return summary_; }

  void mark(std::uint32_t first, std::uint32_t count) noexcept {
    for_each_mask(first, count, [this](std::uint32_t word, std::uint64_t mask) {
      bits_[word] |= mask;
      summary_[word / 64] |= bit_of(word);
    });
  }

  void unmark(std::uint32_t first, std::uint32_t count) noexcept {
    for_each_mask(first, count, [this](std::uint32_t word, std::uint64_t mask) { bits_[word] &= ~mask; });
  }

  /// The marks of the 32 words from `first`.
  [[nodiscard]] std::uint32_t window(std::uint32_t first) const noexcept {
    const std::uint32_t shift = first % 64;
    return static_cast<std::uint32_t>(bits_[first / 64] >> shift | bits_[first / 64 + 1] << 1 << (63 - shift));
  }

  /// The first marked word in `[from, end)`, or `end`.
  [[nodiscard]] std::uint32_t next_marked(std::uint32_t from, std::uint32_t end) const noexcept {
    const std::uint32_t groups = divide_up(end, 64);
    while (from < end) {
      if (const std::uint64_t rest = bits_[from / 64] >> from % 64; rest != 0)
        return std::min(end, from + lowest_bit(rest));
      from = find_bit(summary_, from / 64 + 1, groups, true) * 64;
    }
    return end;
  }

  [[nodiscard]] std::uint32_t next_clean(std::uint32_t from, std::uint32_t end) const noexcept {
    return find_bit(bits_, from, end, false);
  }

  void clear() noexcept {
    for (std::uint64_t* group = summary_; group != bits_; ++group) {
      std::uint64_t* const bits = bits_ + (group - summary_) * 64;
      for_each_bit(*group, [bits](std::uint32_t word) { bits[word] = 0; });
      *group = 0;
    }
  }

 private:
  std::uint64_t* summary_ = nullptr;
  std::uint64_t* bits_ = nullptr;
};

/// A page of a mirror: its rows, then a trailer of words that belong to the mirror's owner.
struct Page {
  static constexpr std::uint32_t unlisted = UINT32_MAX;

  std::byte* data = nullptr;  ///< The CPU copy, if there is one.
  DirtyWords dirty;           ///< Only once the page is on both sides.
  std::uint32_t index = 0;
  std::uint32_t listed_at = unlisted;  ///< Its place among the mirror's pages that await a flush.
  Allocation device;
  std::uint32_t capacity = 0;  ///< Rows that the CPU copy has room for.
  bool vacant = false;         ///< The next flush releases it.
  /// The mirror's count of device writes when the CPU copy last had them all.
  std::uint64_t synced = 0;
};

}  // namespace throng::detail
