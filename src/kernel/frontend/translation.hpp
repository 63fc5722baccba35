#pragma once

#include <map>
#include <set>

#include "kernel/frontend/source.hpp"

namespace throng::detail::frontend {

/// Builds the module of one header. It numbers the functions, constants, files and components that code refers to, and
/// translates each function once something has asked for it.
class Translation {
 public:
  explicit Translation(const Source& header) noexcept : source(header) {}

  /// A function takes a pointer for its result if it has one, then `this`, then its parameters. An object with parts is
  /// passed as a pointer to the caller's copy.
  [[nodiscard]] std::uint32_t function(const clang::FunctionDecl& declaration);
  /// Translates those that have been asked for, and those that they ask for.
  void finish();

  /// These two are empty if Clang cannot work the value out, or if it points to something that is not constant.
  [[nodiscard]] std::optional<std::uint32_t> table(const clang::VarDecl& variable);
  [[nodiscard]] std::optional<std::uint32_t> table(const void* key, const clang::APValue& value, clang::QualType type);
  [[nodiscard]] std::uint32_t table(const void* key, ir::Table content);
  [[nodiscard]] std::uint32_t table(const clang::StringLiteral& text);
  [[nodiscard]] std::uint32_t component(clang::QualType type, const std::string& spelling);
  [[nodiscard]] ir::Position position(clang::SourceLocation location);

  const Source& source;
  ir::Module module;
  std::map<std::string, clang::QualType> components;
  std::map<std::string, const clang::VarDecl*> outside_constants;

 private:
  bool write(ir::Table& into, std::uint32_t at, const clang::APValue& value, clang::QualType type);
  bool write_pointer(ir::Table& into, std::uint32_t at, const clang::APValue& value);

  std::map<const clang::FunctionDecl*, std::uint32_t> functions_;
  std::vector<const clang::FunctionDecl*> waiting_;
  std::map<const void*, std::uint32_t> tables_;
  std::set<const void*> unwritable_;
};

/// The bits of a constant that is a number.
[[nodiscard]] std::optional<std::uint64_t> bits_of(const clang::APValue& value, const Source& source);

}  // namespace throng::detail::frontend
