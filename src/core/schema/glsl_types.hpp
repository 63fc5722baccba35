#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "throng/core/schema.hpp"

namespace throng::detail {

struct PackedField;

/// Generates the GLSL declarations of the types that a shader uses, each once and after the types that it contains.
/// Under scalar block layout they have C++'s offsets and sizes. Each has an include guard, so that texts generated
/// separately can be included in one shader.
class GlslTypes {
 public:
  /// Declares `type` if need be, and returns what GLSL calls it. Throws if its name already means another type,
  /// or unless it `has_glsl_layout`.
  std::string declare(const Schema& type);

  /// The members of a structure, with padding, as they stand between the braces of a struct or a block.
  std::string members(const Schema& structure);

  /// The extensions that the types need, then the declarations.
  [[nodiscard]] std::string text() const;

  /// The type spelt as a suffix for an identifier, different for each type: "4xfloat" for `float[4]`.
  [[nodiscard]] static std::string word(const Schema& type);

  /// An expression of `type` whose bytes are all zero. The type must have been declared.
  [[nodiscard]] static std::string zero(const Schema& type);

 private:
  void define_once(const Schema& type);
  std::string definition(const Schema& type, const std::string& name);
  /// The functions that get and set one packed field of a structure, which is in its GLSL member `words`.
  std::string packed_functions(const Schema& structure, const Schema::Member& words, const PackedField& field);

  std::map<std::string, Schema> declared_;
  std::set<std::string> constants_;
  std::set<std::string> functions_;
  std::string text_;
  bool needs_int64_ = false;
};

/// `definition` under an include guard, which stops the compiler if `name` has been defined as something else.
[[nodiscard]] std::string guarded_glsl(std::string_view name, std::string_view definition);

/// The first lines of generated accessors. They stop the compiler if one shader includes accessors from releases with
/// different `layout_version`s.
[[nodiscard]] std::string glsl_layout_version();

/// Strips the `#include` lines and comment lines from GLSL, so that embedded files can be joined into one text.
[[nodiscard]] std::string without_includes(std::string_view files);

}  // namespace throng::detail
