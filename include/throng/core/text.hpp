#pragma once

#include <string>
#include <string_view>

#include "throng/core/function_ref.hpp"

// For showing names that come from files and users, which may hold any bytes.
namespace throng {

/// `text` as one line of UTF-8 that a terminal only displays. Characters that control a terminal or the direction of
/// text are written as `\u001b`, and a byte that is not UTF-8 is read as Latin-1.
[[nodiscard]] std::string printable(std::string_view text);

/// Passes `text` to `write`, in pieces, as a JSON string with its quotation marks. The same characters are escaped as
/// by `printable`, and a byte that is not UTF-8 becomes U+FFFD. It allocates nothing.
void write_json_string(std::string_view text, FunctionRef<void(std::string_view)> write);

}  // namespace throng
