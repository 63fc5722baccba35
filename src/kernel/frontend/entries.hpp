#pragma once

#include "kernel/frontend/source.hpp"

namespace throng::detail::frontend {

/// Finds what a parsed header exports, and compiles each to flat code. The errors of all are added to `errors`.
[[nodiscard]] Header compile_entries(const Source& source, Exports exports, std::string& errors);

}  // namespace throng::detail::frontend
