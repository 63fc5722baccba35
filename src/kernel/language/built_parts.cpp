#include "kernel/language/built_parts.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "kernel/language/text/outline.hpp"

namespace throng::detail::kernel {
namespace {

/// The tokens of all declarations of each name, whatever their namespaces.
using TokensByName = std::map<std::string_view, std::vector<Token>>;

struct Parts {
  TokensByName tokens;
  std::set<std::string_view> built;
};

/// An enum with no name goes by its first value.
std::string_view built_type_in(std::span<const Token> tokens, const Outline& outline) {
  const auto is_name = [](const Token& token) { return token.is_word() && !is_one_of(token.text, "class struct"); };
  const auto first = std::ranges::find_if(
      tokens, [](const Token& token) { return is_one_of(token.text, "enum class struct THRONG_KERNEL"); });
  if (first == tokens.end() || *first == "THRONG_KERNEL") return {};
  const auto name = std::find_if(first + 1, tokens.end(), is_name);
  if (name == tokens.end()) return {};
  const bool has_enum = std::any_of(first, tokens.end(), [](const Token& token) { return token == "enum"; });
  return has_enum || outline.is_described(name->text) ? name->text : std::string_view();
}

Parts parts_of(const Outline& outline) {
  std::multimap<std::size_t, std::string_view> names;
  for (const auto& [path, overloads] : outline.declarations()) {
    for (const Declaration& declaration : overloads) names.emplace(declaration.name_position, declaration.name);
  }
  Parts parts;
  for (const auto& [start, end] : outline.extents()) {
    const std::span<const Token> tokens = outline.tokens().subspan(start, end - start);
    std::set<std::string_view> declared;
    for (auto name = names.lower_bound(start); name != names.lower_bound(end); ++name) declared.insert(name->second);
    if (const std::string_view type = built_type_in(tokens, outline); !type.empty()) {
      declared.insert(type);
      parts.built.insert(type);
    }
    for (const std::string_view name : declared) {
      std::ranges::copy(tokens, std::back_inserter(parts.tokens[name]));
    }
  }
  return parts;
}

}  // namespace

void check_built_parts(std::span<const SourceFile> built, std::span<const SourceFile> edited) {
  const Parts before = parts_of(Outline(built));
  const Parts now = parts_of(Outline(edited));
  for (const std::string_view type : before.built) {
    std::set<std::string_view> seen{type};
    for (std::vector<std::string_view> waiting{type}; !waiting.empty();) {
      const std::string_view name = waiting.back();
      waiting.pop_back();
      const auto old = before.tokens.find(name);
      const auto fresh = now.tokens.find(name);
      if (old == before.tokens.end() || fresh == now.tokens.end()) continue;
      if (!std::ranges::equal(old->second, fresh->second, {}, &Token::text, &Token::text)) {
        refuse(fresh->second.front(),
               fmt::format("{} has changed, which takes a new build: a reload keeps {} as it was built", name, type));
      }
      // A word after its type is a field's name, which may be a constant's too.
      for (std::size_t i = 1; i < old->second.size(); ++i) {
        const Token& token = old->second[i];
        const bool is_declared = old->second[i - 1].is_word() && !is_one_of(old->second[i - 1].text, "const return");
        if (token.is_word() && !is_declared && seen.insert(token.text).second) waiting.push_back(token.text);
      }
    }
  }
}

}  // namespace throng::detail::kernel
