#include "gltf/io/uri.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

namespace throng::detail::gltf {
namespace {

std::string lower_ascii(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return result;
}

/// A malformed escape stands for itself.
std::string unescape(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%')) {
    const char* digits = text.data() + at + 1;
    std::uint8_t byte = 0;
    const bool valid = at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result.append(text.substr(0, at)).push_back(valid ? static_cast<char>(byte) : '%');
    text.remove_prefix(at + (valid ? 3 : 1));
  }
  return result.append(text);
}

constexpr std::uint8_t base64_skipped = 64;
constexpr std::uint8_t base64_invalid = 65;

/// Holds both the usual alphabet and the one for URLs.
constexpr std::array<std::uint8_t, 256> base64_digits = [] {
  std::array<std::uint8_t, 256> digits{};
  digits.fill(base64_invalid);
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (std::uint8_t digit = 0; const char letter : alphabet) digits[static_cast<std::uint8_t>(letter)] = digit++;
  digits['-'] = digits['+'];
  digits['_'] = digits['/'];
  digits[' '] = digits['\t'] = digits['\r'] = digits['\n'] = digits['='] = base64_skipped;
  return digits;
}();

std::optional<std::string> decode_base64(std::string text) {
  std::size_t size = 0;
  unsigned bits = 0;
  unsigned bit_count = 0;
  for (const char letter : text) {
    const std::uint8_t digit = base64_digits[static_cast<std::uint8_t>(letter)];
    if (digit == base64_invalid) return std::nullopt;
    if (letter == '=') bit_count = 0;
    if (digit == base64_skipped) continue;
    bits = bits << 6U | digit;
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    text[size++] = static_cast<char>(bits >> bit_count);  // In place: the output never overtakes the input.
  }
  text.resize(size);
  return text;
}

}  // namespace

std::string uri_scheme(std::string_view uri) {
  constexpr std::size_t longest = 16;
  const std::string start = lower_ascii(uri.substr(0, longest));
  const std::size_t end = start.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (end == std::string::npos || end < 2 || start[end] != ':') return {};
  const std::string scheme = start.substr(0, end);
  // Exporters also name files after objects, such as "mixamorig:Hips.bin".
  return scheme == "data" || scheme == "blob" || uri.substr(end).starts_with(":/") ? scheme : std::string();
}

std::optional<std::string> decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  std::string content = unescape(uri.substr(comma + 1));
  if (lower_ascii(uri.substr(0, comma)).ends_with("base64")) return decode_base64(std::move(content));
  return content;
}

std::vector<std::string> uri_readings(std::string_view uri) {
  if (uri_scheme(uri) == "file") uri.remove_prefix(uri.substr(5).starts_with("//") ? 7 : 5);
  std::string form_encoded(uri);
  std::ranges::replace(form_encoded, '+', ' ');
  std::vector<std::string> readings;
  for (std::string reading :
       {unescape(uri), std::string(uri), unescape(uri.substr(0, uri.find_first_of("?#"))), unescape(form_encoded)}) {
    std::ranges::replace(reading, '\\', '/');
    // The system would take a zero byte for the end of the name.
    if (reading.find('\0') == std::string::npos && std::ranges::count(readings, reading) == 0)
      readings.push_back(reading);
  }
  return readings;
}

}  // namespace throng::detail::gltf
