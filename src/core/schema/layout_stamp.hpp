#pragma once

#include <cstdint>
#include <string_view>

#include "throng/core/schema.hpp"

namespace throng::detail {

/// Rises in each release that changes what a `.glsl` file under include/throng, or render.glsl, assumes of memory.
/// mirror.glsl has the same number.
constexpr std::uint32_t layout_version = 2;

/// A hash of all that generated accessors assume of memory. It is both in their text and beside the data, so a shader
/// that was built for other types can tell. It is the same in every build of one `layout_version`.
class LayoutStamp {
 public:
  LayoutStamp() noexcept { add(layout_version); }

  LayoutStamp& add(std::uint64_t number) noexcept;
  LayoutStamp& add(std::string_view text) noexcept;
  /// The names, types and places of its parts. What a structure or an enumeration is called makes no difference.
  LayoutStamp& add(const Schema& type);

  [[nodiscard]] std::uint32_t value() const noexcept { return hash_; }

 private:
  std::uint32_t hash_ = 2166136261u;  // FNV-1a.
};

}  // namespace throng::detail
