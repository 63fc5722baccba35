#pragma once

#include <cstddef>
#include <cstdint>

namespace throng::detail {

/// The prefetch distance of loops over scattered rows, in iterations.
constexpr std::size_t miss_lead = 24;

/// The move of one row within a mirror, by row index.
struct RowMove {
  std::uint32_t to = 0;
  std::uint32_t from = 0;
};

}  // namespace throng::detail
