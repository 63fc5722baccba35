#pragma once

#include <string_view>
#include <vector>

#include "throng/kernel/render.hpp"

namespace throng::detail::kernel {

struct RenderTerm {
  std::string_view name;
  const Schema* schema = nullptr;  ///< Null for a tag.
  bool optional = false;
};

/// In the order that the device's list has them. They refer to `query`. Throws for one that cannot work.
[[nodiscard]] std::vector<RenderTerm> render_terms(const RenderQuery& query);

}  // namespace throng::detail::kernel
