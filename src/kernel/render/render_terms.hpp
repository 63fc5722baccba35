#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "throng/kernel/render.hpp"

namespace throng::detail::kernel {

/// One component or tag that a render query names.
struct RenderTerm {
  std::string_view name;
  const Schema* schema = nullptr;  ///< Null for a tag.
  bool optional = false;
};

/// In the order that the device's list has them. They refer to `query`. Throws for one that cannot work.
[[nodiscard]] std::vector<RenderTerm> render_terms(const RenderQuery& query);

/// Their `LayoutStamp`.
[[nodiscard]] std::uint32_t stamp_of(std::span<const RenderTerm> terms);

}  // namespace throng::detail::kernel
