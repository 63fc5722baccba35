#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "throng/core/text.hpp"

namespace throng::apps {

/// Such as "12.3 MiB".
[[nodiscard]] std::string byte_count(std::uint64_t bytes);

/// Writes to standard output. It and `flush_output` throw if that fails.
void write_output(std::string_view text);
void flush_output();

/// Writes one printable line, after the program's name, to standard error.
void report(std::string_view message);

}  // namespace throng::apps
