#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/device/allocator.hpp"
#include "mirror/pages/dirty_words.hpp"

namespace throng::detail {

/// One page of a `Mirror`: where its copies are on the CPU and the device, and how they differ. Each copy holds the
/// page's rows, and then a trailer of words that belong to the mirror's owner.
struct alignas(64) Page {
  static constexpr std::uint32_t not_dirty = UINT32_MAX;

  std::byte* data = nullptr;  ///< The CPU copy, if there is one.
  DirtyWords dirty;           ///< Has storage only once the page is on both sides.
  std::uint32_t index = 0;
  std::uint32_t dirty_index = not_dirty;  ///< Its place in the mirror's list of pages to flush.
  Allocation device;
  std::uint32_t capacity = 0;  ///< Rows that the CPU copy has room for.
  bool vacant = false;         ///< The next flush releases it.
  /// How many flushes have cleared its marks. If this changes after a download was recorded, the marks no longer say
  /// which of the downloaded words are out of date.
  std::uint64_t flushes = 0;
  /// The mirror's `Resource::user_writes` when the CPU copy was last up to date. The page is ahead while they differ.
  std::uint64_t synced = 0;
};

}  // namespace throng::detail
