#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "gpu/gpu.hpp"

namespace throng::detail {

/// What a table's accessor was asked for in vain. It reports the row's index, then its generation or the position that
/// was asked for, then the number of positions. Shaders of older versions report `stale`, so it stays first.
enum class BadAccess : std::uint32_t { stale, read, write, read_by_handle, write_by_handle, element, run };

constexpr std::uint32_t bad_access_kinds = 7;

/// Adds a site for each `BadAccess` of this table, in order. Each text starts with `subject`.
void add_bad_access_sites(std::vector<FaultSite>& sites, std::string_view subject, std::string_view table);

/// Waits for the commands so far, and throws what they have reported.
void wait_for_checks(Gpu& gpu);

}  // namespace throng::detail
