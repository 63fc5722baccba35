#include "gltf/json/json_text.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace throng::detail::gltf {
namespace {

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
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    fail(ErrorCode::bad_file, "it is UTF-16 text, and glTF must be UTF-8; save it as UTF-8");
  }
  if (text[text.find_first_not_of(blanks)] != '{') {
    fail(ErrorCode::bad_file, "it is not glTF: it starts with {}", quoted_text(text.substr(0, 40)));
  }
  return text;
}

/// Measures JSON text as it is scanned, to hold its nesting and lists to the limits and to estimate the parser's memory
/// before the parser runs.
class JsonOutline {
 public:
  void string(std::string_view quoted) {
    longest_string_ = std::max<std::uint64_t>(longest_string_, quoted.size());
    if (depth_ == 1) member_ = quoted;
  }

  /// Of each character outside strings. The parser keeps all since the last string or number, to quote in an error.
  void unquoted(char before, char character) {
    const auto is_control = [](char byte) { return static_cast<unsigned char>(byte) < ' '; };
    const bool starts_number = (character == '-' || (character >= '0' && character <= '9')) &&
                               (is_control(before) || before == ' ' || before == ',' || before == ':' || before == '[');
    if (starts_number || character == '"') quote_ = 0;
    quote_ += is_control(character) ? sizeof "<U+000A>" - 1 : 1;
    longest_quote_ = std::max(longest_quote_, quote_);
  }

  void open() {
    check_limit({}, ++depth_, max_json_depth, "levels of JSON nesting");
    if (depth_ == 2) items_ = 0;
    next_value();
  }

  void next_value() {
    ++values_;
    if (depth_ == 2) ++items_;
  }

  void close() {
    if (depth_ == 2 && member_ == R"("nodes")") check_limit({}, items_, max_nodes, "nodes");
    if (depth_ == 2 && items_ > max_list_length) {
      check_limit({}, items_, max_list_length, fmt::format("items of {}", member_.substr(0, 40)));
    }
    if (depth_ > 0) --depth_;
  }

  /// The parser keeps two growing copies of the string that it is reading, and an error copies its quote many times.
  [[nodiscard]] std::uint64_t parser_bytes() const { return 128 * values_ + 4 * longest_string_ + 8 * longest_quote_; }

 private:
  std::string_view member_;  // Of the root, with `items_` items so far.
  std::uint64_t items_ = 0;
  std::uint64_t depth_ = 0;
  std::uint64_t values_ = 0;
  std::uint64_t longest_string_ = 0;
  std::uint64_t quote_ = 0;
  std::uint64_t longest_quote_ = 0;
};

}  // namespace

std::string prepare_json(std::string_view bytes, Budget& budget) {
  const std::string_view text = object_text(without_byte_order_mark(bytes));
  budget.spend({}, 2 * std::uint64_t{text.size()});

  std::string result;
  std::size_t copied = 0;
  JsonOutline outline;
  for (std::size_t at = 0; at < text.size(); ++at) {
    outline.unquoted(at == 0 ? ' ' : text[at - 1], text[at]);
    switch (text[at]) {
      case '"': {
        const std::size_t length = string_length(text.substr(at));
        outline.string(text.substr(at, length));
        at += length - 1;
        break;
      }
      case '{':
      case '[':
        outline.open();
        break;
      case ',':
        outline.next_value();
        break;
      case '}':
      case ']':
        outline.close();
        break;
      default:
        if (const std::size_t length = non_finite_length(text.substr(at))) {
          result.append(text.substr(copied, at - copied)).append("null");
          copied = at + length;
          at = copied - 1;
        }
    }
  }
  budget.spend({}, outline.parser_bytes());
  result += text.substr(copied);
  return result;
}

}  // namespace throng::detail::gltf
