#include "cli/output.hpp"

#include <bit>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/core.h>

#include "throng/core/error.hpp"

namespace throng::apps {
namespace {

struct Decoded {
  std::uint32_t code = 0;
  std::size_t length = 0;  // Zero if the bytes are not UTF-8.
};

Decoded decode_utf8(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return {lead, 0};
  std::uint32_t code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return {lead, 0};
    code = code << 6 | static_cast<std::uint32_t>(byte & 0x3F);
  }
  constexpr std::uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < least[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return {lead, 0};
  return {code, length};
}

/// Control characters, line and paragraph separators, and those that change the direction of text.
bool steers_a_terminal(std::uint32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x61C || code == 0x200E || code == 0x200F ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

[[noreturn]] void fail_to_write() {
  throw Error(ErrorCode::io, "cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace

std::string displayable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, length] = decode_utf8(text);
    result +=
        length == 0 || steers_a_terminal(code) ? fmt::format("\\u{:04x}", code) : std::string(text.substr(0, length));
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return result;
}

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

void report(std::string_view message) { std::fputs(("throng: " + displayable(message) + '\n').c_str(), stderr); }

}  // namespace throng::apps
