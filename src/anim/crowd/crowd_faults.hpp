#pragma once

#include <vector>

#include "gpu/commands/fault_log.hpp"

namespace throng::detail {

/// What shaders' calls on characters check, by the numbers of throng/anim/detail/checks.glsl. The texts do not name the
/// character, and use only `$2` and `$3`.
[[nodiscard]] std::vector<FaultSite> character_fault_sites();

}  // namespace throng::detail
