#pragma once

#include <cstddef>
#include <cstdint>

namespace throng::detail {

/// A loop over scattered rows starts loading each one this many turns before it needs it.
constexpr std::size_t miss_lead = 24;

struct RowMove {
  std::uint32_t to = 0;
  std::uint32_t from = 0;
};

}  // namespace throng::detail
