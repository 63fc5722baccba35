#pragma once

#include <string_view>

#include "throng/core/handle.hpp"

namespace throng {

namespace detail {
struct RowTag {
  static constexpr std::string_view name = "Row";
};
}  // namespace detail

/// A handle to a row of a table, valid for as long as that row lives. It can be stored in a field and followed by
/// shaders. Other tables refuse it.
using Row = Handle<detail::RowTag>;

}  // namespace throng
