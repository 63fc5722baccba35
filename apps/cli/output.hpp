#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace throng::apps {

/// `text` as one line of valid UTF-8 that a terminal only displays. Control characters and stray bytes become escapes
/// such as `\u001b`, which mean the same in JSON.
[[nodiscard]] std::string displayable(std::string_view text);

/// Such as "12.3 MiB".
[[nodiscard]] std::string byte_count(std::uint64_t bytes);

/// Writes to standard output. It and `flush_output` throw if that fails.
void write_output(std::string_view text);
void flush_output();

/// Writes one displayable line, after the program's name, to standard error.
void report(std::string_view message);

}  // namespace throng::apps
