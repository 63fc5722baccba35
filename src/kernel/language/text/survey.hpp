#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernel/language/text/lexer.hpp"

namespace throng::detail::kernel {

/// What a generated header must say about a kernel header.
struct Survey {
  struct Outside {
    std::string scope;
    std::string spelling;
    bool is_constant = false;
    Token first_use;
    std::optional<Token> method;  ///< One that is called on a value of this type.
  };
  struct Entry {
    std::string scope;
    Token name;
    std::uint64_t params = 0;
  };

  std::vector<Outside> names;
  std::vector<Entry> kernels;  ///< The last file's functions that return nothing and have no overloads.
};

/// Checks every function of the files, as far as that can be done without knowing the outside names, and throws as
/// `translate` does.
[[nodiscard]] Survey survey(std::span<const SourceFile> files);

}  // namespace throng::detail::kernel
