#include "core/text.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

#include <fmt/format.h>

namespace throng {
namespace {

using TextSink = FunctionRef<void(std::string_view)>;

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

/// One character of a text. A byte that is not UTF-8 has its own value as `code`, and no `length`.
struct CodePoint {
  char32_t code = 0;
  std::size_t length = 0;
};

/// Written here so that a program which loads no glTF links no Unicode library.
CodePoint first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return {lead, 0};
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (!is_continuation(byte)) return {lead, 0};
    code = code << 6U | static_cast<char32_t>(byte & 0x3F);
  }
  constexpr char32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < least[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return {lead, 0};
  return {code, length};
}

/// Control characters, line and paragraph separators, and those that change the direction of text.
bool controls_a_terminal(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x61C || code == 0x200E || code == 0x200F ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

enum class Escaping { none, terminal, json };

void write_escaped(std::string_view text, Escaping escaping, TextSink write) {
  std::size_t plain = 0;  // How much of `text` is known to stay as it is.
  while (plain < text.size()) {
    const auto [code, length] = first_code_point(text.substr(plain));
    const bool controls = escaping != Escaping::none && controls_a_terminal(code);
    const bool is_syntax = escaping == Escaping::json && (code == '"' || code == '\\');
    if (length > 0 && !controls && !is_syntax) {
      plain += length;
      continue;
    }
    write(text.substr(0, plain));
    char spelling[6];
    if (is_syntax) {
      write(code == '"' ? R"(\")" : R"(\\)");
    } else if (length == 0 && escaping == Escaping::json) {
      write("\\ufffd");
    } else if (controls) {
      write({spelling, fmt::format_to(spelling, "\\u{:04x}", static_cast<unsigned>(code))});
    } else {
      spelling[0] = static_cast<char>(0xC0U | code >> 6U);
      spelling[1] = static_cast<char>(0x80U | (code & 0x3FU));
      write({spelling, 2});
    }
    text.remove_prefix(plain + std::max<std::size_t>(length, 1));
    plain = 0;
  }
  if (!text.empty()) write(text);
}

std::string escaped_text(std::string_view text, Escaping escaping) {
  std::string result;
  write_escaped(text, escaping, [&](std::string_view piece) { result += piece; });
  return result;
}

}  // namespace

std::string printable(std::string_view text) { return escaped_text(text, Escaping::terminal); }

void write_json_string(std::string_view text, TextSink write) {
  write("\"");
  write_escaped(text, Escaping::json, write);
  write("\"");
}

}  // namespace throng

namespace throng::detail {

std::string as_utf8(std::string_view text) { return escaped_text(text, Escaping::none); }

std::string quoted_text(std::string_view text) {
  constexpr std::size_t longest = 120;
  if (text.size() <= longest) return fmt::format("\"{}\"", printable(text));
  std::size_t end = longest;
  while (end > 0 && is_continuation(text[end])) --end;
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
