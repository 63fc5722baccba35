#pragma once

#include <string>
#include <string_view>

#include "kernel/language/text/survey.hpp"
#include "kernel/language/translate.hpp"

namespace throng::test {

/// `struct Point { float x; int count; }`, as a generated header would capture it.
inline detail::kernel::Captured capture_point() {
  const Schema real = Schema::scalar(Scalar::float32);
  const Schema whole = Schema::scalar(Scalar::int32);
  return {.schema = Schema::structure("Point", {{"x", real}, {"count", whole}}),
          .parts = {{.schema = real}, {.schema = whole, .offset = 4}},
          .initial = std::vector<std::byte>(8)};
}

/// Translates the function `k` of a file "k.hpp", whose one outside name is `Point`.
inline detail::kernel::Translation translate_text(std::string_view text) {
  const detail::kernel::SourceFile file{"k.hpp", text};
  const detail::kernel::OutsideName point{"", "Point", capture_point};
  detail::GlslTypes types;
  return detail::kernel::translate({&file, 1}, {.names = {&point, 1}}, "k", types);
}

/// What the build does with the same file.
inline void survey_text(std::string_view text) {
  const detail::kernel::SourceFile file{"k.hpp", text};
  static_cast<void>(detail::kernel::survey({&file, 1}));
}

}  // namespace throng::test
