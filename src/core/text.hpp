#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "throng/core/text.hpp"

namespace throng::detail {

using throng::printable;

/// Editors on Windows put one before a file's text.
[[nodiscard]] constexpr std::string_view without_byte_order_mark(std::string_view text) noexcept {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  while (text.starts_with(mark)) text.remove_prefix(mark.size());
  return text;
}

/// `text` with each byte that is not part of well-formed UTF-8 read as Latin-1.
[[nodiscard]] std::string as_utf8(std::string_view text);

/// Printable, in quotation marks, and cut short if it is long.
[[nodiscard]] std::string quoted_text(std::string_view text);

/// A size as an error message shows it: "512 bytes", "1.5 KiB", "48 MiB".
[[nodiscard]] std::string byte_text(std::uint64_t bytes);

}  // namespace throng::detail
