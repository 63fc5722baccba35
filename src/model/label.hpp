#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "throng/model/model.hpp"

namespace throng::detail {

/// `text` with each byte that is not part of well-formed UTF-8 read as Latin-1.
std::string as_utf8(std::string_view text);

/// `text` as one line of UTF-8 that a terminal only displays: control characters are written as `\u001b`.
std::string printable(std::string_view text);

/// Printable, in quotation marks, and cut short if it is long.
std::string quoted_text(std::string_view text);

/// How messages name an element: `node 3 ("Hips")`, or `node 3`.
std::string label(std::string_view kind, std::size_t index, std::string_view name = {});

/// How messages name a model.
std::string subject_of(const Model& model);

}  // namespace throng::detail
