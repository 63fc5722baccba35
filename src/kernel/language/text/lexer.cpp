#include "kernel/language/text/lexer.hpp"

#include <algorithm>
#include <utility>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace throng::detail::kernel {
namespace {

bool is_decimal(char c) { return c >= '0' && c <= '9'; }

/// Letters beyond ASCII count, as they do for C++ compilers.
bool is_word_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_decimal(c) || (c & 0x80) != 0;
}

class Lexer {
 public:
  explicit Lexer(const SourceFile& file) : file_(file), rest_(file.text) { rest_ = without_byte_order_mark(rest_); }

  Token next() {
    skip_blanks();
    Token token{.file = &file_, .line = line_};
    if (rest_.empty()) return token;
    const char first = rest_[0];
    if (first == '#') {
      take(1);
      token.kind = Token::Kind::directive;
      token.text = take(directive_size());
    } else if (is_decimal(first) || (first == '.' && is_decimal(at(1)))) {
      token.kind = Token::Kind::number;
      token.text = take(number_size());
    } else if (is_word_letter(first)) {
      token.kind = Token::Kind::word;
      token.text = take(static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word_letter) - rest_.begin()));
      if (at(0) == '"' && is_one_of(token.text, "R LR uR UR u8R")) {
        token.kind = Token::Kind::quoted;
        token.text = take(raw_string_size());
      }
    } else if (first == '"' || first == '\'') {
      token.kind = Token::Kind::quoted;
      token.text = take(quoted_size());
    } else {
      token.kind = Token::Kind::symbol;
      token.text = take(symbol_size());
    }
    return token;
  }

 private:
  [[nodiscard]] char at(std::size_t index) const { return index < rest_.size() ? rest_[index] : '\0'; }

  /// As for C++ compilers, a carriage return alone does too.
  [[nodiscard]] bool ends_line(std::size_t index) const {
    return at(index) == '\n' || (at(index) == '\r' && at(index + 1) != '\n');
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    for (std::size_t i = 0; i < taken.size(); ++i) line_ += ends_line(i) ? 1U : 0U;
    rest_.remove_prefix(taken.size());
    return taken;
  }

  [[nodiscard]] std::size_t size_through(std::string_view closer, std::size_t from) const {
    const std::size_t found = rest_.find(closer, from);
    return found == std::string_view::npos ? rest_.size() : found + closer.size();
  }

  /// Up to the first line end with no backslash before it. C++ compilers allow blanks between the two.
  [[nodiscard]] std::size_t line_size() const {
    bool continues = false;
    for (std::size_t end = 0; end < rest_.size(); ++end) {
      if (ends_line(end)) {
        if (!std::exchange(continues, false)) return end;
      } else if (at(end) != ' ' && at(end) != '\t' && at(end) != '\r') {
        continues = at(end) == '\\';
      }
    }
    return rest_.size();
  }

  /// A block comment that starts on the line may run past its end.
  [[nodiscard]] std::size_t directive_size() const {
    const std::string_view line = rest_.substr(0, line_size());
    const std::size_t comment = std::min(line.find("//"), line.find("/*"));
    return comment != std::string_view::npos && !line.substr(comment).starts_with("//") &&
                   line.find("*/", comment) == std::string_view::npos
               ? comment
               : line.size();
  }

  void skip_blanks() {
    while (!rest_.empty()) {
      if (std::string_view(" \t\r\n\f\v\\").find(rest_[0]) != std::string_view::npos) {
        take(1);
      } else if (rest_.starts_with("//")) {
        take(line_size());
      } else if (rest_.starts_with("/*")) {
        take(size_through("*/", 2));
      } else if (rest_.starts_with("[[")) {
        take(size_through("]]", 2));
      } else {
        return;
      }
    }
  }

  [[nodiscard]] std::size_t number_size() const {
    std::size_t size = 1;
    const auto is_exponent_sign = [&] {
      return (at(size) == '+' || at(size) == '-') && std::string_view("eEpP").find(at(size - 1)) != std::string::npos;
    };
    while (is_word_letter(at(size)) || at(size) == '.' || at(size) == '\'' || is_exponent_sign()) ++size;
    return size;
  }

  [[nodiscard]] std::size_t quoted_size() const {
    std::size_t size = 1;
    while (size < rest_.size() && at(size) != rest_[0] && !ends_line(size)) size += at(size) == '\\' ? 2U : 1U;
    return size + 1;
  }

  [[nodiscard]] std::size_t raw_string_size() const {
    const std::size_t open = rest_.substr(0, 18).find('(');
    if (open == std::string_view::npos) return quoted_size();
    return size_through(fmt::format("){}\"", rest_.substr(1, open - 1)), open);
  }

  [[nodiscard]] std::size_t symbol_size() const {
    if (is_one_of(rest_.substr(0, 3), "<<= <=> ...")) return 3;
    return is_one_of(rest_.substr(0, 2), ":: -> ++ -- << <= >= == != && || += -= *= /= %= &= |= ^=") ? 2 : 1;
  }

  const SourceFile& file_;
  std::string_view rest_;
  std::uint32_t line_ = 1;
};

}  // namespace

std::vector<Token> tokenize(const SourceFile& file) {
  std::vector<Token> tokens;
  Lexer lexer(file);
  do {
    Token token = lexer.next();
    if (token.is_word() && is_one_of(token.text, "and or not")) {
      token.kind = Token::Kind::symbol;
      token.text = token.text == "and" ? "&&" : token.text == "or" ? "||" : "!";
    }
    tokens.push_back(token);
  } while (tokens.back().kind != Token::Kind::end);
  return tokens;
}

std::string_view take_word(std::string_view& text) {
  const auto skip_blanks = [&] { text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size())); };
  skip_blanks();
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_word_letter));
  text.remove_prefix(word.size());
  skip_blanks();
  return word;
}

bool is_one_of(std::string_view word, std::string_view words) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (std::size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

void refuse(const Token& at, std::string_view message) {
  fail(ErrorCode::compile_failed, "{}:{}: error: {}", at.file != nullptr ? at.file->path : "kernel", at.line, message);
}

}  // namespace throng::detail::kernel
