#include "kernel/language/text/sources.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "core/fail.hpp"
#include "kernel/language/text/lexer.hpp"

namespace throng::detail::kernel {
namespace {

namespace fs = std::filesystem;

/// The file that an `#include` names; empty for other directives and for files that are elsewhere, as the system's are.
fs::path included_file(const Token& token, const fs::path& from, std::span<const std::string_view> folders) {
  std::string_view rest = token.text;
  if (token.kind != Token::Kind::directive || take_word(rest) != "include" || rest.empty()) return {};
  const fs::path name = rest.substr(1, rest.find_first_of("\">", 1) - 1);
  std::error_code ignored;
  if (rest[0] == '"' && fs::is_regular_file(from / name, ignored)) return from / name;
  for (const fs::path folder : folders) {
    if (fs::is_regular_file(folder / name, ignored)) return folder / name;
  }
  return {};
}

}  // namespace

Sources::Sources(const fs::path& header, std::span<const std::string_view> include_folders) {
  visit(header, include_folders, 0);
}

void Sources::visit(const fs::path& path, std::span<const std::string_view> include_folders, int depth) {
  std::error_code error;
  const std::string name = fs::canonical(path, error).generic_string();
  if (std::ranges::find(opened_, name) != opened_.end()) return;
  std::ifstream stream(name, std::ios::binary);
  if (!stream || !fs::is_regular_file(name, error)) fail(ErrorCode::io, "{} cannot be read", path.string());
  if (depth > 200) fail(ErrorCode::limit_exceeded, "{} is included more than 200 headers deep", name);
  opened_.push_back(name);

  std::ostringstream text;
  text << stream.rdbuf();
  const SourceFile file{storage_.emplace_back(name), storage_.emplace_back(std::move(text).str())};
  const std::vector<Token> tokens = tokenize(file);
  if (depth > 0 && std::ranges::none_of(tokens, [](const Token& token) { return token == "THRONG_KERNEL"; })) return;
  for (const Token& token : tokens) {
    const fs::path included = included_file(token, path.parent_path(), include_folders);
    if (!included.empty()) visit(included, include_folders, depth + 1);
  }
  files_.push_back(file);
}

}  // namespace throng::detail::kernel
