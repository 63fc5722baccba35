#pragma once

#include <string>
#include <string_view>

namespace throng::detail {

/// `name` as a GLSL identifier. Each stretch of other characters and underscores becomes one underscore, a name that
/// cannot start an identifier gets `n_` in front, and a word that GLSL reserves gets `_` behind.
[[nodiscard]] std::string glsl_name(std::string_view name);

/// `name` as the name of a GLSL struct. In GLSL a type shares its scope with functions and variables, whose names are
/// in lower case. So a type whose unqualified name does not start with a capital gets `_` behind, to keep clear of
/// them.
[[nodiscard]] std::string glsl_type_name(std::string_view name);

/// The two names joined by `_`, as a GLSL identifier.
[[nodiscard]] std::string glsl_name(std::string_view outer, std::string_view inner);

}  // namespace throng::detail
