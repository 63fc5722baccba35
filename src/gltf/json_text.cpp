#include "gltf/json_text.hpp"

#include "model/label.hpp"

namespace throng::detail::gltf {
namespace {

constexpr std::string_view blanks{" \t\r\n\0", 5};

/// JSON has text outside ASCII only in strings, where an escape stands for exactly one UTF-16 unit.
std::string from_utf16(std::string_view bytes, std::size_t high_byte) {
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const unsigned unit = static_cast<unsigned char>(bytes[at + high_byte]) * 256U +
                          static_cast<unsigned char>(bytes[at + 1 - high_byte]);
    text += unit < 0x80 ? std::string(1, static_cast<char>(unit)) : fmt::format("\\u{:04x}", unit);
  }
  return text;
}

std::string decode_text(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), 1);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), 0);
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return as_utf8(bytes);
}

/// The length of the string that `text` starts with, or of all of `text` if the string does not end.
std::size_t string_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2U : 1U) {
    if (text[at] == '"') return at + 1;
  }
  return text.size();
}

/// The length of the way of writing a number that is not finite that `text` starts with, or zero.
std::size_t non_finite_length(std::string_view text) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  for (const std::string_view word : {"NaN", "nan", "Infinity", "inf"}) {
    if (text.substr(sign).starts_with(word)) return sign + word.size();
  }
  return 0;
}

}  // namespace

std::string prepare_json(std::string_view bytes, Budget& budget) {
  budget.spend({}, 3 * std::uint64_t{bytes.size()});
  const std::string decoded = decode_text(bytes);
  std::string_view rest = decoded;
  rest = rest.substr(0, rest.find_last_not_of(std::string(blanks) + '\x1A') + 1);
  if (rest.empty()) fail(ErrorCode::bad_file, "it is empty");
  if (rest[rest.find_first_not_of(blanks)] != '{') {
    fail(ErrorCode::bad_file, "it is not glTF: it starts with {}", quoted_text(rest.substr(0, 40)));
  }

  std::string text;
  text.reserve(rest.size());
  std::uint64_t depth = 0;
  std::uint64_t values = 0;
  while (!rest.empty()) {
    const char next = rest.front();
    if (next == '{' || next == '[') check_limit({}, ++depth, max_json_depth, "levels of JSON nesting");
    if ((next == '}' || next == ']') && depth > 0) --depth;
    if (next == ',' || next == '{' || next == '[') ++values;
    if (const std::size_t length = non_finite_length(rest)) {
      text += "null";
      rest.remove_prefix(length);
      continue;
    }
    const std::size_t length = next == '"' ? string_length(rest) : 1;
    text += rest.substr(0, length);
    rest.remove_prefix(length);
  }
  constexpr std::uint64_t bytes_a_value = 128;
  budget.spend({}, values * bytes_a_value);
  return text;
}

}  // namespace throng::detail::gltf
