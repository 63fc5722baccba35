#pragma once

#include <cstdint>

#include "throng/core/result.hpp"

namespace throng {

class AnyWorld;

/// Compiles again the changed headers of the kernels that have run on this world's GPU, with `throng-embed`, and
/// replaces the kernels whose code differs. Returns how many that were. If one does not compile, or has other
/// parameters, it throws and the old ones stay. The CPU goes on running the code that was built, except under
/// `WorldOptions::exact_floats`, where it changes with the GPU.
std::uint32_t reload_kernels(AnyWorld& world);
Result<std::uint32_t> try_reload_kernels(AnyWorld& world);

}  // namespace throng
