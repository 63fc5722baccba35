#pragma once

#include <cstdint>

#include "throng/mirror/row.hpp"

namespace throng::detail {

/// What tells one table's handles from another's. A handle's generation is its index's count of uses, which is below
/// 2^31 and odd while the row lives, exclusive-ored with the table's `bits`.
///
/// Snapshots of format 1 hold handles whose generation is the bare count. Those name no table, so any takes them.
struct HandleTag {
  /// The top bit is set and the lowest clear. Zero where handles have no tag.
  std::uint32_t bits = 0;
  /// No handle has been given with a higher count. It never falls.
  std::int32_t highest_count = INT32_MAX;

  /// Whether the handle has a tag, and was never given under this one.
  [[nodiscard]] bool is_foreign(Row row) const noexcept {
    return static_cast<std::int32_t>(row.generation ^ bits) > highest_count;
  }
  /// Whether a handle of this generation names the row whose own is `current`.
  [[nodiscard]] bool matches(std::uint32_t generation, std::uint32_t current) const noexcept {
    return generation == current || generation == (current ^ bits);
  }
};

inline constexpr HandleTag no_handle_tag;

}  // namespace throng::detail
