#include "kernel/language/text/cursor.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace throng::detail::kernel {

std::string_view Name::qualifier() const {
  std::string_view text = spelling;
  text.remove_suffix(last.size());
  if (text.ends_with("::")) text.remove_suffix(2);
  if (text.starts_with("::")) text.remove_prefix(2);
  return text;
}

bool Name::may_be_built_in() const {
  return qualifier().empty() || is_one_of(qualifier(), "glm std throng kernel throng::kernel");
}

const Token& Cursor::peek(std::size_t ahead) const { return tokens_[std::min(position_ + ahead, tokens_.size() - 1)]; }

const Token& Cursor::next() {
  const Token& token = peek();
  if (!at_end()) ++position_;
  return token;
}

bool Cursor::accept(std::string_view text) {
  const bool found = peek() == text;
  if (found) next();
  return found;
}

void Cursor::expect(std::string_view text) {
  if (!accept(text)) unexpected(fmt::format("'{}'", text));
}

const Token& Cursor::word() {
  constexpr std::size_t longest_word = 256;
  if (!peek().is_word()) unexpected("a name");
  if (peek().text.size() > longest_word) refuse(peek(), fmt::format("a name can have {} bytes at most", longest_word));
  return next();
}

Name Cursor::name() {
  Name result{.token = peek(), .position = position_};
  accept("::");
  result.last = word().text;
  while (peek() == "::" && peek(1).is_word()) {
    next();
    result.last = word().text;
  }
  result.spelling = spelling_since(result.position);
  return result;
}

void Cursor::skip() {
  std::size_t depth = 0;
  do {
    const Token& token = next();
    if (token == "(" || token == "[" || token == "{") ++depth;
    if (depth > 0 && (token == ")" || token == "]" || token == "}")) --depth;
  } while (depth > 0 && !at_end());
}

void Cursor::skip_to(std::string_view texts) {
  while (!at_end() && !is_one_of(peek().text, texts)) skip();
}

bool Cursor::skip_template_arguments() {
  constexpr std::size_t most_tokens = 1024;
  std::size_t depth = 0;
  for (std::size_t ahead = 0; ahead < most_tokens && (ahead == 0 ? peek() == "<" : depth > 0); ++ahead) {
    const Token& token = peek(ahead);
    if (token.kind == Token::Kind::end || is_one_of(token.text, "; { } && || ?")) break;
    if (token == "<") ++depth;
    if (token == ">" && --depth == 0) {
      position_ += ahead + 1;
      return true;
    }
  }
  return false;
}

std::string Cursor::spelling_since(std::size_t start) const {
  std::string text;
  for (std::size_t i = start; i < position_; ++i) {
    if (i > start && tokens_[i].is_word() && tokens_[i - 1].is_word()) text += ' ';
    text += tokens_[i].text;
  }
  return text;
}

void Cursor::unexpected(std::string_view wanted) const {
  if (at_end()) refuse(peek(), fmt::format("expected {}, but the file ends", wanted));
  refuse(peek(), fmt::format("expected {} before '{}'", wanted, peek().text.substr(0, 40)));
}

}  // namespace throng::detail::kernel
