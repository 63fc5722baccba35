#pragma once

#include <span>

#include "throng/kernel/detail/definition.hpp"

namespace throng::detail::kernel {

/// Throws `compile_failed` if `edited` changes what a reload takes from the C++ compiler and not from the text: an
/// enum, a struct with `THRONG_FIELDS`, or a constant or function that one of those names.
void check_built_parts(std::span<const SourceFile> built, std::span<const SourceFile> edited);

}  // namespace throng::detail::kernel
