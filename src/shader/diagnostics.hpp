#pragma once

#include <string>
#include <string_view>

namespace throng::detail {

/// The compiler's log for people: each "file:line:" message is followed by that line of `text`, which is found by
/// following its `#line` directives. `name` is the file before the first of them.
[[nodiscard]] std::string explain_shader_errors(std::string_view log, std::string_view name, std::string_view text);

}  // namespace throng::detail
