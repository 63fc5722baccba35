#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "throng/kernel/detail/definition.hpp"

namespace throng::detail::kernel {

struct Token {
  enum class Kind { word, number, quoted, symbol, directive, end };

  Kind kind = Kind::end;
  std::string_view text;  ///< A directive's is all that follows its `#`.
  const SourceFile* file = nullptr;
  std::uint32_t line = 1;

  [[nodiscard]] bool is_word() const noexcept { return kind == Kind::word; }
  bool operator==(std::string_view other) const noexcept { return kind != Kind::directive && text == other; }
};

/// The file's tokens without comments and attributes, then an `end`. It accepts any bytes. `>>` is two tokens, as it
/// may close two lists of template arguments.
[[nodiscard]] std::vector<Token> tokenize(const SourceFile& file);

/// Removes a word and the blanks around it from the front of a directive's text.
std::string_view take_word(std::string_view& text);

/// Whether `word` is one of the space-separated `words`.
[[nodiscard]] bool is_one_of(std::string_view word, std::string_view words);

/// Throws `compile_failed`, in the form that editors link to a line.
[[noreturn]] void refuse(const Token& at, std::string_view message);

}  // namespace throng::detail::kernel
