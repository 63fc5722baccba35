#pragma once

#include <cstddef>
#include <string_view>

/// The source file that is being compiled.
#if defined(__BASE_FILE__)
#define THRONG_DETAIL_UNIT __BASE_FILE__
#else
#define THRONG_DETAIL_UNIT ""
#endif

// Where a type is declared, which tells two types of one name apart with no run-time type information.
namespace throng::detail::ecs {

/// With its namespaces: "game::Health".
template <class T>
constexpr std::string_view spelling_of() {
#if defined(__GNUC__)
  constexpr std::string_view function = __PRETTY_FUNCTION__;
  constexpr std::string_view rest = function.substr(function.find("T = ") + 4);
  return rest.substr(0, rest.find(';') != std::string_view::npos ? rest.find(';') : rest.size() - 1);
#else
  constexpr std::string_view function = __FUNCSIG__;
  constexpr std::string_view rest = function.substr(function.find(' ', function.find("spelling_of<")) + 1);
  return rest.substr(0, rest.rfind('>'));
#endif
}

/// What comes before a type's own name: "game::".
constexpr std::string_view scope_in(std::string_view spelling) {
  std::size_t end = 0;
  int depth = 0;
  for (std::size_t at = 0; at < spelling.size(); ++at) {
    if (spelling[at] == '<') ++depth;
    if (spelling[at] == '>') --depth;
    if (spelling[at] == ':' && depth == 0) end = at + 1;
  }
  return spelling.substr(0, end);
}

constexpr bool is_unnamed(std::string_view scope) { return scope.find_first_of("({`") != std::string_view::npos; }

}  // namespace throng::detail::ecs
