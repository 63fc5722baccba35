#pragma once

#include <span>
#include <string>
#include <string_view>

#include "throng/kernel/detail/definition.hpp"

namespace throng::detail::kernel {

/// The text of `NAME.kernels.hpp` for the last of `files`. Throws if they leave the kernels' subset of C++.
[[nodiscard]] std::string generated_header(std::span<const SourceFile> files,
                                           std::span<const std::string_view> include_folders);

}  // namespace throng::detail::kernel
