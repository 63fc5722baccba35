#pragma once

#include <fmt/core.h>

#include "throng/core/error.hpp"

namespace throng::detail {

[[noreturn]] void raise_formatted(ErrorCode code, fmt::string_view format, fmt::format_args arguments);

/// Throws an `Error` whose message says what went wrong, where, and what to do.
template <class... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void fail(ErrorCode code, fmt::format_string<Arguments...> format,
                                                 Arguments&&... arguments) {
  raise_formatted(code, format, fmt::make_format_args(arguments...));
}

}  // namespace throng::detail
