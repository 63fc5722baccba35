#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kernel/frontend/frontend.hpp"

namespace throng::detail::kernel {

/// How a header was compiled, which a reload repeats.
struct Recipe {
  std::string tool;
  std::string header;
  std::vector<std::string> flags;
};

/// The text of NAME.kernels.hpp.
[[nodiscard]] std::string generated_header(const frontend::Header& header, const Recipe& recipe);

/// A C++ expression for a `std::string_view` of any bytes.
[[nodiscard]] std::string view_literal(std::string_view bytes);

}  // namespace throng::detail::kernel
