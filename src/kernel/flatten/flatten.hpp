#pragma once

#include "kernel/ir/form.hpp"

namespace throng::detail::ir {

/// Turns the function `entry` of a module, and all that it calls, into a module of one function in flat code. Throws
/// `compile_failed` with a paragraph for each line that a GPU cannot run, which names the calls that lead there.
[[nodiscard]] Module flatten(const Module& module, std::uint32_t entry);

}  // namespace throng::detail::ir
