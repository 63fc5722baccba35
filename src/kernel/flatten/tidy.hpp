#pragma once

#include "kernel/ir/form.hpp"

namespace throng::detail::ir::flat {

/// Rewrites `block`s, and `exit`s from anything but the innermost loop, as branches: GLSL has no `goto`.
void remove_jumps(Function& function);

/// Rewrites branches that are nested deeply, as those of a long `switch` or `else if` are, as a row of branches on
/// flags.
void limit_nesting(Function& function);

/// Finishes what `Evaluator` wrote: removes jumps and unused instructions, and turns small branches into `select`s.
void tidy(Function& function);

}  // namespace throng::detail::ir::flat
