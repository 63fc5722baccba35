#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "throng/core/schema.hpp"

namespace throng::detail {

/// Writes the GLSL declarations of schemas, each type once and after the types it uses. Under scalar block layout they
/// have C++'s offsets and sizes. Each has an include guard, so that texts made separately can meet in one shader.
class GlslTypes {
 public:
  /// Declares `type` if need be, and returns what GLSL calls it. Throws if its name already means another type.
  std::string declare(const Schema& type);

  /// The members of a structure, with padding, as they stand between the braces of a struct or a block.
  std::string members(const Schema& structure);

  /// The extensions that the types need, then the declarations.
  [[nodiscard]] std::string text() const;

  /// An ending for an identifier that differs from type to type, such as "4xfloat".
  [[nodiscard]] static std::string word(const Schema& type);

  /// An expression of `type` whose bytes are all zero. The type must have been declared.
  [[nodiscard]] static std::string zero(const Schema& type);

 private:
  std::string definition(const Schema& type, const std::string& name);

  std::map<std::string, Schema> declared_;
  std::set<std::string> constants_;
  std::string text_;
  bool needs_int64_ = false;
};

/// `definition` under an include guard, which stops the compiler if `name` has been defined as something else.
[[nodiscard]] std::string guarded_glsl(std::string_view name, std::string_view definition);

/// What starts generated accessors, so that texts from different layouts of memory cannot meet in one shader.
[[nodiscard]] std::string glsl_layout_version();

/// Embedded files of GLSL without their `#include` lines and comment lines, for a text that has what they include.
[[nodiscard]] std::string without_includes(std::string_view files);

}  // namespace throng::detail
