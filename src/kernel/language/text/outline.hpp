#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernel/language/text/cursor.hpp"

namespace throng::detail::kernel {

/// Something that a kernel header declares in a namespace. Positions count tokens.
struct Declaration {
  enum class Kind { function, prototype, unmarked_function, constant, structure, alias };

  Kind kind = Kind::function;
  std::string scope;
  std::string_view name;
  std::size_t start = 0;
  std::size_t name_position = 0;
};

/// `scope::name`, or `name` in the global namespace.
[[nodiscard]] std::string qualified(std::string_view scope, std::string_view name);

/// Where kernel headers declare what. It passes over all else that they hold, so they can hold any C++.
class Outline {
 public:
  using Overloads = std::vector<Declaration>;

  explicit Outline(std::span<const SourceFile> files);

  /// Of all files in turn, without directives.
  [[nodiscard]] std::span<const Token> tokens() const noexcept { return tokens_; }
  /// By qualified name.
  [[nodiscard]] const std::map<std::string, Overloads, std::less<>>& declarations() const noexcept { return known_; }
  /// Where each declaration in a namespace starts and ends, of whatever kind it is.
  [[nodiscard]] std::span<const std::pair<std::size_t, std::size_t>> extents() const noexcept { return extents_; }

  /// What `name` means in `scope`, by C++'s lookup; null if the kernel headers do not declare it.
  [[nodiscard]] const Overloads* find(std::string_view scope, const Name& name) const;
  /// The only function that is called `name` in any namespace, which C++ may find through an argument's type.
  [[nodiscard]] const Overloads* find_anywhere(const Name& name) const;

  [[nodiscard]] bool is_macro(std::string_view name) const { return macros_.contains(name); }
  /// Whether a `THRONG_FIELDS` or `THRONG_COMPONENT` line names the struct.
  [[nodiscard]] bool is_described(std::string_view name) const { return described_.contains(name); }
  /// Whether an unqualified `abs` in `scope` can be one for floats.
  [[nodiscard]] bool sees_float_abs(std::string_view scope) const;

 private:
  struct Using {
    std::string scope;
    std::string target;
  };

  void add_tokens(const SourceFile& file);
  void read_file(Cursor& cursor);
  bool open_namespace(Cursor& cursor, std::string& scope);
  void read_declaration(Cursor& cursor, const std::string& scope);
  void read_using(Cursor& cursor, const std::string& scope);
  void read_function(Cursor& cursor, const std::string& scope);
  void read_other(Cursor& cursor, const std::string& scope);
  void add_unmarked_function(const std::string& scope, std::size_t start, std::size_t parenthesis);
  void add(Declaration::Kind kind, const std::string& scope, std::size_t start, std::size_t name_position);
  [[nodiscard]] const Overloads* declared_before(const std::string& name, std::size_t position) const;

  std::vector<Token> tokens_;
  std::map<std::string, Overloads, std::less<>> known_;
  std::multimap<std::string_view, const Overloads*> functions_;
  std::vector<std::pair<std::size_t, std::size_t>> extents_;
  std::vector<Using> usings_;
  std::set<std::string_view> macros_;
  std::set<std::string_view> described_;
  mutable std::size_t bytes_searched_ = 0;
};

}  // namespace throng::detail::kernel
