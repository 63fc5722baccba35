#pragma once

#include <string>
#include <string_view>

namespace throng::detail {

/// `name` as a GLSL identifier. Each stretch of other characters and underscores becomes one underscore, a name that
/// cannot start an identifier gets `n_` in front, and a word that GLSL reserves gets `_` behind.
[[nodiscard]] std::string glsl_name(std::string_view name);

/// What GLSL calls a struct. There a type shares its scope with every function and variable, whose names are in lower
/// case, so one whose own name does not start with a capital gets `_` behind.
[[nodiscard]] std::string glsl_type_name(std::string_view name);

/// `outer_inner`, by the same rule.
[[nodiscard]] std::string glsl_name(std::string_view outer, std::string_view inner);

}  // namespace throng::detail
