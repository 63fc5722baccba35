#include "gltf/json_text.hpp"

#include "model/label.hpp"

namespace throng::detail::gltf {
namespace {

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

/// `text` without the blanks at its end, if it starts as a JSON object does.
std::string_view object_text(std::string_view text) {
  constexpr std::string_view blanks{" \t\r\n\x1A\0", 6};  // With DOS's end mark, and what some pad a chunk with.
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  if (text.empty()) fail(ErrorCode::bad_file, "it is empty");
  if (text[text.find_first_not_of(blanks)] != '{') {
    fail(ErrorCode::bad_file, "it is not glTF: it starts with {}", quoted_text(text.substr(0, 40)));
  }
  return text;
}

}  // namespace

std::string prepare_json(std::string_view bytes, Budget& budget) {
  budget.spend({}, 3 * std::uint64_t{bytes.size()});
  const std::string decoded = decode_text(bytes);
  const std::string_view text = object_text(decoded);

  std::string result;
  std::size_t copied = 0;
  std::uint64_t depth = 0;
  std::uint64_t values = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
      case '"':
        at += string_length(text.substr(at)) - 1;
        break;
      case '{':
      case '[':
        check_limit({}, ++depth, max_json_depth, "levels of JSON nesting");
        [[fallthrough]];
      case ',':
        ++values;
        break;
      case '}':
      case ']':
        if (depth > 0) --depth;
        break;
      default:
        if (const std::size_t length = non_finite_length(text.substr(at))) {
          result.append(text.substr(copied, at - copied)).append("null");
          copied = at + length;
          at = copied - 1;
        }
    }
  }
  constexpr std::uint64_t bytes_a_value = 128;
  budget.spend({}, values * bytes_a_value);
  result += text.substr(copied);
  return result;
}

}  // namespace throng::detail::gltf
