#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/bits.hpp"

namespace throng::detail {

/// A bitmap with a bit for each 32-bit word of a page, set if the word must be uploaded. A second level has a bit for
/// each 64 words that may have any set, so that a search skips 4,096 clean words at a step. It does not own its
/// storage.
class WordBits {
 public:
  WordBits() = default;
  /// `storage` is `storage_words(words)` zeroed words.
  WordBits(std::uint64_t* storage, std::uint32_t words) noexcept
      : summary_(storage), bits_(storage + divide_up(words, 4096)) {}

  /// One more than the bits need, so that `window` can always read a pair.
  static constexpr std::size_t storage_words(std::uint32_t words) {
    return std::size_t{divide_up(words, 4096)} + divide_up(words, 64) + 1;
  }

  [[nodiscard]] std::uint64_t* storage() const noexcept { return summary_; }

  void mark(std::uint32_t first, std::uint32_t count) noexcept {
    for_each_mask(first, count, [this](std::uint32_t word, std::uint64_t mask) {
      bits_[word] |= mask;
      summary_[word / 64] |= bit_of(word);
    });
  }

  [[nodiscard]] bool try_mark_in_one_word(std::uint32_t first, std::uint32_t count) noexcept {
    if (first % 64 + count > 64) return false;
    bits_[first / 64] |= low_bits(count) << first % 64;
    summary_[first / 4096] |= bit_of(first / 64);
    return true;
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

/// Records which words of a page the CPU has written since the last flush: as a short list of writes at first, and as a
/// bitmap once it has *spilled*.
///
/// A list is cheaper for a few scattered writes. Their bits would each lie in a cache line of their own, missed once by
/// the write and again by the flush, which triples the cost of a scattered patch. The list spills when it is full, when
/// a write is too long for it, or when a caller needs the bits. The bitmap then holds everything until the next flush.
///
/// The list's first entry can be of any length, and while it is the only one it absorbs the writes that touch it. So
/// rows that are written in order need no bitmap either.
///
/// In the page of a bytewise mirror, each of the words here and in `WordBits` is one byte.
class DirtyWords {
 public:
  static constexpr std::uint32_t list_capacity = 128;
  static constexpr std::uint32_t longest_listed = 64;

  /// A range of words that was written.
  struct Write {
    std::uint32_t first;
    std::uint32_t count;

    [[nodiscard]] std::uint32_t end() const noexcept { return first + count; }
  };

  DirtyWords() = default;
  /// `list` has room for `list_capacity` writes, and `bits` is `WordBits::storage_words(words)` zeroed words.
  DirtyWords(Write* list, std::uint64_t* bits, std::uint32_t words) noexcept : list_(list), bits_(bits, words) {}

  explicit operator bool() const noexcept { return list_ != nullptr; }
  [[nodiscard]] Write* list_storage() const noexcept { return list_; }
  [[nodiscard]] std::uint64_t* bit_storage() const noexcept { return bits_.storage(); }

  void mark(std::uint32_t first, std::uint32_t count) noexcept {
    if (count == 0) return;
    if (listed_ == 1 && first <= list_->end() && first + count >= list_->first) {
      const std::uint32_t start = std::min(first, list_->first);
      *list_ = {start, std::max(first + count, list_->end()) - start};
    } else if (listed_ == 0 || (listed_ < list_capacity && count <= longest_listed)) {
      list_[listed_++] = {first, count};
    } else {
      bits().mark(first, count);
    }
  }

  /// The fast path of `mark` for a long series of writes. It handles one that continues the list's only entry, and one
  /// that lies in a single word of the bitmap; otherwise it does nothing and returns false. It succeeds only on a page
  /// that had marks before. `count` is not zero.
  [[nodiscard]] bool try_continue(std::uint32_t first, std::uint32_t count) noexcept {
    if (listed_ != 1) return spilled() && bits_.try_mark_in_one_word(first, count);
    if (list_->end() != first) return false;
    list_->count += count;
    return true;
  }

  /// The fast path of `mark` for scattered writes. It appends to a list that has been started and has room; otherwise
  /// it does nothing and returns false. `count` is from 1 to `longest_listed`.
  [[nodiscard]] bool try_extend_list(std::uint32_t first, std::uint32_t count) noexcept {
    if (listed_ - 1 >= list_capacity - 1) return false;
    list_[listed_++] = {first, count};
    return true;
  }

  /// False if nothing was marked since the last flush.
  [[nodiscard]] bool touched() const noexcept { return listed_ != 0; }
  [[nodiscard]] bool spilled() const noexcept { return listed_ == spilled_mark; }
  /// Until it has spilled: the writes, which may overlap.
  [[nodiscard]] std::span<const Write> list() const noexcept { return {list_, listed_}; }

  /// Moves the list into the bitmap. Only once between flushes.
  [[gnu::noinline]] void spill() noexcept {
    for (const Write write : list()) bits_.mark(write.first, write.count);
    listed_ = spilled_mark;
  }

  WordBits& bits() noexcept {
    if (!spilled()) spill();
    return bits_;
  }

  void clear() noexcept {
    if (spilled()) bits_.clear();
    listed_ = 0;
  }

 private:
  static constexpr std::uint32_t spilled_mark = UINT32_MAX;

  Write* list_ = nullptr;
  std::uint32_t listed_ = 0;
  WordBits bits_;
};

}  // namespace throng::detail
