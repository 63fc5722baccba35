#pragma once

#include <cstdint>
#include <string>

namespace throng::detail {

/// A size as an error message shows it: "512 bytes", "1.5 KiB", "48 MiB".
[[nodiscard]] std::string byte_text(std::uint64_t bytes);

}  // namespace throng::detail
