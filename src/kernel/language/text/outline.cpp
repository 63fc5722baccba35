#include "kernel/language/text/outline.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace throng::detail::kernel {
namespace {

constexpr std::size_t longest_scope = 256;
constexpr std::size_t most_usings = 256;
/// Each name is tried in every enclosing namespace under every using-directive, and this bounds their product.
constexpr std::size_t most_bytes_searched = std::size_t{1} << 28;

std::string_view enclosing(std::string_view scope) {
  const std::size_t colons = scope.rfind("::");
  return scope.substr(0, colons == std::string_view::npos ? 0 : colons);
}

bool encloses(std::string_view outer, std::string_view inner) {
  return outer.empty() || inner == outer || (inner.starts_with(outer) && inner[outer.size()] == ':');
}

/// Skips what the outline does not look into, which must hold no kernel function.
void pass_over(Cursor& cursor) {
  Cursor inside = cursor;
  for (cursor.skip(); inside.position() < cursor.position(); inside.next()) {
    if (inside.peek() == "THRONG_KERNEL") {
      refuse(inside.peek(),
             "kernels have no member functions, and no unnamed or inline namespaces; write a free function in a named "
             "namespace or the global one");
    }
  }
}

}  // namespace

std::string qualified(std::string_view scope, std::string_view name) {
  return scope.empty() ? std::string(name) : fmt::format("{}::{}", scope, name);
}

Outline::Outline(std::span<const SourceFile> files) {
  for (const SourceFile& file : files) add_tokens(file);
  if (tokens_.empty()) tokens_.emplace_back();
  for (Cursor cursor(tokens_); cursor.position() < tokens_.size(); cursor.move_to(cursor.position() + 1)) {
    read_file(cursor);
  }
}

void Outline::add_tokens(const SourceFile& file) {
  const std::size_t first = tokens_.size();
  bool guarded = false;
  for (const Token& token : tokenize(file)) {
    if (token.kind != Token::Kind::directive) {
      tokens_.push_back(token);
      continue;
    }
    std::string_view rest = token.text;
    const std::string_view directive = take_word(rest);
    if (directive == "define") macros_.insert(take_word(rest));
    if (directive == "ifndef" && tokens_.size() == first && !guarded) {
      guarded = true;
    } else if (directive.starts_with("if") || directive.starts_with("el")) {
      refuse(token,
             "the GPU sees no preprocessor, so a kernel header has no #if but its guard; set a constexpr constant in "
             "an ordinary header, and test it with 'if'");
    }
  }
}

void Outline::read_file(Cursor& cursor) {
  std::string scope;
  std::vector<std::size_t> outer_sizes;
  while (!cursor.at_end()) {
    const std::size_t size = scope.size();
    if (open_namespace(cursor, scope)) {
      outer_sizes.push_back(size);
    } else if (!cursor.accept("}")) {
      const std::size_t start = cursor.position();
      read_declaration(cursor, scope);
      extents_.emplace_back(start, cursor.position());
    } else if (!outer_sizes.empty()) {
      scope.resize(outer_sizes.back());
      outer_sizes.pop_back();
    }
  }
}

bool Outline::open_namespace(Cursor& cursor, std::string& scope) {
  Cursor ahead = cursor;
  if (!ahead.accept("namespace") || !ahead.peek().is_word()) return false;
  const Name name = ahead.name();
  if (!ahead.accept("{")) return false;
  scope = qualified(scope, name.spelling);
  if (scope.size() > longest_scope) refuse(name.token, "namespaces are nested too deeply");
  cursor = ahead;
  return true;
}

void Outline::read_declaration(Cursor& cursor, const std::string& scope) {
  if (cursor.peek() == "THRONG_KERNEL") return read_function(cursor, scope);
  if (cursor.accept("using")) return read_using(cursor, scope);
  if (is_one_of(cursor.peek().text, "THRONG_FIELDS THRONG_COMPONENT") && cursor.peek(2).is_word()) {
    described_.insert(Cursor(tokens_, cursor.position() + 2).name().last);
  } else if (cursor.peek() == "struct" && cursor.peek(1).is_word() && cursor.peek(2) == "{") {
    add(Declaration::Kind::structure, scope, cursor.position(), cursor.position() + 1);
  }
  read_other(cursor, scope);
}

void Outline::read_using(Cursor& cursor, const std::string& scope) {
  if (cursor.peek().is_word() && cursor.peek(1) == "=") {
    add(Declaration::Kind::alias, scope, cursor.position() + 2, cursor.position());
  } else if (cursor.accept("namespace"); cursor.at_name()) {
    if (usings_.size() == most_usings) refuse(cursor.peek(), "there are too many using-directives");
    const Name name = cursor.name();
    usings_.push_back({scope, qualified(name.qualifier(), name.last)});
  }
  cursor.skip_to("; }");
}

void Outline::read_function(Cursor& cursor, const std::string& scope) {
  const Token& mark = cursor.next();
  const std::size_t start = cursor.position();
  cursor.skip_to("( ; { operator");
  if (cursor.peek() == "operator") refuse(mark, "kernels cannot define operators; write a function with a name");
  const std::size_t name = cursor.position() - 1;
  if (cursor.peek() != "(" || name <= start || !tokens_[name].is_word()) {
    refuse(mark, "THRONG_KERNEL stands before a function; constants and structs need no mark");
  }
  cursor.skip_to("{ ;");
  add(cursor.peek() == "{" ? Declaration::Kind::function : Declaration::Kind::prototype, scope, start, name);
  cursor.skip();
}

void Outline::read_other(Cursor& cursor, const std::string& scope) {
  const std::size_t start = cursor.position();
  const bool is_template = cursor.peek() == "template";
  bool is_constant = false;
  bool has_body = false;  // Whether braces would end the declaration, as a function's or a namespace's do.
  bool in_initialiser = false;
  std::size_t first_parenthesis = 0;
  std::vector<std::size_t> names;
  while (!cursor.at_end() && cursor.peek() != "}" && !cursor.accept(";")) {
    const Token& token = cursor.peek();
    if (token == "THRONG_KERNEL") {
      if (is_template) refuse(token, "kernels have no templates; write an overload for each type");
      return;
    }
    if (!has_body && !in_initialiser && is_one_of(token.text, "const constexpr")) is_constant = true;
    if (is_constant && token.is_word() && is_one_of(cursor.peek(1).text, "= { [ (") &&
        (names.empty() || tokens_[cursor.position() - 1] == ",")) {
      names.push_back(cursor.position());
    }
    in_initialiser |= token == "=" && !has_body;
    if (token == "(" && !in_initialiser && first_parenthesis == 0) first_parenthesis = cursor.position();
    has_body |= first_parenthesis != 0 || is_one_of(token.text, "namespace operator");
    pass_over(cursor);
    if (token == "{" && has_body) return add_unmarked_function(scope, start, first_parenthesis);
  }
  if (is_template || tokens_[start] == "extern" || tokens_[start] == "typedef") return;
  for (const std::size_t name : names) add(Declaration::Kind::constant, scope, start, name);
}

void Outline::add_unmarked_function(const std::string& scope, std::size_t start, std::size_t parenthesis) {
  if (parenthesis < start + 2 || !tokens_[parenthesis - 1].is_word() || tokens_[parenthesis - 2] == "::") return;
  add(Declaration::Kind::unmarked_function, scope, start, parenthesis - 1);
}

void Outline::add(Declaration::Kind kind, const std::string& scope, std::size_t start, std::size_t name_position) {
  const std::string_view name = tokens_[name_position].text;
  Overloads& overloads = known_[qualified(scope, name)];
  if (overloads.empty() && kind <= Declaration::Kind::prototype) functions_.emplace(name, &overloads);
  if (overloads.size() == 256) refuse(tokens_[name_position], fmt::format("'{}' has too many overloads", name));
  overloads.push_back({kind, scope, name, start, name_position});
}

const Outline::Overloads* Outline::declared_before(const std::string& name, std::size_t position) const {
  bytes_searched_ += name.size() + 32;
  if (bytes_searched_ > most_bytes_searched) {
    refuse(tokens_[position], "names take too long to look up; split the header, or have fewer using-directives");
  }
  const auto found = known_.find(name);
  return found != known_.end() && found->second.front().name_position <= position ? &found->second : nullptr;
}

const Outline::Overloads* Outline::find(std::string_view scope, const Name& name) const {
  const std::string path = qualified(name.qualifier(), name.last);
  if (name.spelling.starts_with("::")) scope = {};
  for (std::string_view outer = scope;; outer = enclosing(outer)) {
    if (const Overloads* found = declared_before(qualified(outer, path), name.position)) return found;
    if (outer.empty()) break;
  }
  for (const Using& used : usings_) {
    if (!encloses(used.scope, scope)) continue;
    const bool names_it = used.target.ends_with("::" + path);
    for (std::string_view outer = used.scope;; outer = enclosing(outer)) {
      const std::string target = qualified(outer, names_it ? used.target : qualified(used.target, path));
      if (const Overloads* found = declared_before(target, name.position)) return found;
      if (outer.empty()) break;
    }
  }
  return nullptr;
}

const Outline::Overloads* Outline::find_anywhere(const Name& name) const {
  return functions_.count(name.last) == 1 ? functions_.find(name.last)->second : nullptr;
}

bool Outline::sees_float_abs(std::string_view scope) const {
  return encloses("throng::kernel", scope) || std::ranges::any_of(usings_, [&](const Using& used) {
           return encloses(used.scope, scope) &&
                  (is_one_of(used.target, "throng::kernel kernel glm std") || used.target.ends_with("::abs"));
         });
}

}  // namespace throng::detail::kernel
