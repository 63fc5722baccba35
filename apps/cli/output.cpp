#include "cli/output.hpp"

#include <bit>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/core.h>

#include "throng/core/error.hpp"

namespace throng::apps {
namespace {

[[noreturn]] void fail_to_write() {
  throw Error(ErrorCode::io, "cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace

std::string byte_count(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  const int power = (static_cast<int>(std::bit_width(bytes)) - 1) / 10;
  const double count = static_cast<double>(bytes) / static_cast<double>(std::uint64_t{1} << 10 * power);
  return fmt::format("{:.1f} {}iB", count, "KMGTPE"[power - 1]);
}

void write_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write();
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail_to_write();
}

void report(std::string_view message) { std::fputs(("throng: " + printable(message) + '\n').c_str(), stderr); }

}  // namespace throng::apps
