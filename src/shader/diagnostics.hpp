#pragma once

#include <string>
#include <string_view>

namespace throng::detail {

/// Returns the compiler's log with the offending line of `text` quoted under each "file:line:" message. The line is
/// found by following the text's `#line` directives; `name` is the file before the first of them.
[[nodiscard]] std::string explain_shader_errors(std::string_view log, std::string_view name, std::string_view text);

}  // namespace throng::detail
