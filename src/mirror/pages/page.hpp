#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/device/allocator.hpp"
#include "mirror/pages/dirty_words.hpp"

namespace throng::detail {

/// A page of a mirror: its rows, then a trailer of words that belong to the mirror's owner.
struct alignas(64) Page {
  static constexpr std::uint32_t unlisted = UINT32_MAX;

  std::byte* data = nullptr;  ///< The CPU copy, if there is one.
  DirtyWords dirty;           ///< Only once the page is on both sides.
  std::uint32_t index = 0;
  std::uint32_t listed_at = unlisted;  ///< Its place among the mirror's pages that await a flush.
  Allocation device;
  std::uint32_t capacity = 0;  ///< Rows that the CPU copy has room for.
  bool vacant = false;         ///< The next flush releases it.
  /// Flushes that took marks from it. A download that was recorded before one no longer knows which words to skip.
  std::uint64_t flushes = 0;
  /// The mirror's count of device writes when the CPU copy last had them all.
  std::uint64_t synced = 0;
};

}  // namespace throng::detail
