#include "core/text.hpp"

#include <fmt/core.h>

namespace throng::detail {

std::string byte_text(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  const bool large = bytes >= (1u << 20);
  const double amount = static_cast<double>(bytes) / (large ? 1 << 20 : 1 << 10);
  const bool whole = amount >= 100 || bytes % (large ? 1u << 20 : 1u << 10) == 0;
  return fmt::format("{:.{}f} {}", amount, whole ? 0 : 1, large ? "MiB" : "KiB");
}

}  // namespace throng::detail
