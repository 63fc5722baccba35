#pragma once

#include "kernel/ir/form.hpp"

namespace throng::detail::ir {

/// Rewrites flat code so that its floats have the same bits on every processor that rounds to nearest. It closes the
/// gaps that Vulkan and C++ leave: subnormals become zero, every NaN is stored with the same bits, a float that is too
/// large for an integer type saturates, and `fast_` functions become the exact ones.
void make_floats_exact(Function& function);

}  // namespace throng::detail::ir
