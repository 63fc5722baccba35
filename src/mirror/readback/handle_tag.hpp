#pragma once

#include <cstdint>

#include "throng/mirror/row.hpp"

namespace throng::detail {

/// Lets a table recognise the handles of other tables, by mixing a tag of its own into their generations.
///
/// Each index has a count of uses, which is below 2^31 and is odd while its row lives. A handle's generation is that
/// count exclusive-ored with the table's `bits`. Snapshots of format 1 hold handles whose generation is the bare count;
/// those name no table, so every table accepts them.
struct HandleTag {
  /// The top bit is set and the lowest clear. Zero where handles have no tag.
  std::uint32_t bits = 0;
  /// No handle has been given with a higher count. It never falls.
  std::int32_t highest_count = INT32_MAX;

  /// Whether the handle has a tag and cannot have come from this table.
  [[nodiscard]] bool is_foreign(Row row) const noexcept {
    return static_cast<std::int32_t>(row.generation ^ bits) > highest_count;
  }
  /// Whether a handle with `generation`, tagged or bare, names the row whose tagged generation is `current`.
  [[nodiscard]] bool matches(std::uint32_t generation, std::uint32_t current) const noexcept {
    return generation == current || generation == (current ^ bits);
  }
};

inline constexpr HandleTag no_handle_tag;

}  // namespace throng::detail
