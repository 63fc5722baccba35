#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "kernel/language/text/lexer.hpp"

namespace throng::detail::kernel {

/// A name as it is written, such as `glm::vec3`.
struct Name {
  Token token;
  std::size_t position = 0;
  std::string spelling;
  std::string_view last;

  [[nodiscard]] bool is_qualified() const noexcept { return spelling.size() != last.size(); }
  /// What stands before the last `::`, without a leading one.
  [[nodiscard]] std::string_view qualifier() const;
  /// Whether it could be one of Throng's, glm's or the standard library's.
  [[nodiscard]] bool may_be_built_in() const;
};

/// A position among tokens. It never moves past the end of a file.
class Cursor {
 public:
  explicit Cursor(std::span<const Token> tokens, std::size_t position = 0) : tokens_(tokens), position_(position) {}

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool at_end() const { return peek().kind == Token::Kind::end; }
  [[nodiscard]] bool at_name() const { return peek().is_word() || (peek() == "::" && peek(1).is_word()); }
  [[nodiscard]] std::size_t position() const noexcept { return position_; }
  void move_to(std::size_t position) noexcept { position_ = position; }

  const Token& next();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  const Token& word();
  Name name();

  /// Skips a token or, at an opening bracket, all up to its partner.
  void skip();
  /// Skips up to the first of the space-separated `texts` outside brackets.
  void skip_to(std::string_view texts);
  /// At a `<`, skips through its `>`. If the statement has none, stays and returns false.
  bool skip_template_arguments();
  /// The tokens from `start` up to here, with a space only between words.
  [[nodiscard]] std::string spelling_since(std::size_t start) const;

  [[noreturn]] void unexpected(std::string_view wanted) const;

 private:
  std::span<const Token> tokens_;
  std::size_t position_;
};

}  // namespace throng::detail::kernel
