#pragma once

#include <cstdint>

#include "throng/core/fields.hpp"
#include "throng/mirror/row.hpp"

namespace throng {

/// Consecutive rows of a table that were added as one and are removed as one. All-zero bytes are the null run.
struct RowRun {
  Row first{};
  std::uint32_t count = 0;

  friend constexpr bool operator==(const RowRun&, const RowRun&) = default;
};
THRONG_FIELDS(RowRun, first, count);

}  // namespace throng
