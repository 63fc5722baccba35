#pragma once

#include <cstdint>
#include <string>

#include "mirror/mirror.hpp"

namespace throng::detail {

/// For a mirror that holds what a shader produces, such as poses or skinned vertices. It has no CPU copy.
[[nodiscard]] MirrorOptions result_options(std::string name, std::uint32_t row_bytes);
/// Gives such a mirror pages for its first `rows` rows, or throws and leaves it as it was.
void add_result_pages(Context& context, Mirror& results, std::uint32_t rows);

}  // namespace throng::detail
