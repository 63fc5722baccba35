#include "core/text.hpp"

#include <fmt/core.h>

namespace throng::detail {
namespace {

unsigned byte_at(std::string_view text, std::size_t at) {
  return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
}

bool is_continuation(unsigned byte) { return (byte & 0xC0U) == 0x80U; }

/// Control characters, line and paragraph separators, and those that change the direction of text.
bool steers_a_terminal(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x61C || code == 0x200E || code == 0x200F ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::size_t character_length(std::string_view text, std::size_t at) noexcept {
  const unsigned lead = byte_at(text, at);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const unsigned second = byte_at(text, at + 1);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool no_character = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  if (overlong || no_character) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : (lead < 0xF0 ? 3 : 4);
  for (std::size_t i = 1; i < length; ++i) {
    if (!is_continuation(byte_at(text, at + i))) return 0;
  }
  return length;
}

std::string as_utf8(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (const std::size_t length = character_length(text, at)) {
      at += length;
      continue;
    }
    result += text.substr(copied, at - copied);
    result += static_cast<char>(0xC0U | (byte_at(text, at) >> 6U));
    result += static_cast<char>(0x80U | (byte_at(text, at) & 0x3FU));
    copied = ++at;
  }
  result += text.substr(copied);
  return result;
}

char32_t take_character(std::string_view& text) {
  const std::size_t length = character_length(text, 0);
  unsigned code = byte_at(text, 0) & (length > 1 ? 0x7FU >> length : 0xFFU);
  for (std::size_t i = 1; i < length; ++i) code = code << 6U | (byte_at(text, i) & 0x3FU);
  text.remove_prefix(length == 0 ? 1 : length);
  return code;
}

std::string printable(std::string_view text) {
  const std::string utf8 = as_utf8(text);
  std::string result;
  for (std::string_view rest = utf8; !rest.empty();) {
    const std::string_view from = rest;
    if (const char32_t code = take_character(rest); steers_a_terminal(code)) {
      result += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      result += from.substr(0, from.size() - rest.size());
    }
  }
  return result;
}

std::string quoted_text(std::string_view text) {
  constexpr std::size_t longest = 120;
  if (text.size() <= longest) return fmt::format("\"{}\"", printable(text));
  std::size_t end = longest;
  while (end > 0 && is_continuation(byte_at(text, end))) --end;
  return fmt::format("\"{}...\"", printable(text.substr(0, end)));
}

std::string byte_text(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  const bool large = bytes >= (1u << 20);
  const double amount = static_cast<double>(bytes) / (large ? 1 << 20 : 1 << 10);
  const bool whole = amount >= 100 || bytes % (large ? 1u << 20 : 1u << 10) == 0;
  return fmt::format("{:.{}f} {}", amount, whole ? 0 : 1, large ? "MiB" : "KiB");
}

}  // namespace throng::detail
