#pragma once

#include <cstdint>
#include <string_view>

#include "throng/core/schema.hpp"

namespace throng::detail {

/// The version of the layout of device memory that shaders are compiled against. Raise it, here and in mirror.glsl, in
/// each release that changes what render.glsl or a `.glsl` file under include/throng assumes of memory.
constexpr std::uint32_t layout_version = 2;

/// A hash of a memory layout, by which a shader detects that it was built for other types than the data has. One copy
/// is compiled into the generated accessors, and one is stored beside the data. It is the same in every build of one
/// `layout_version`.
class LayoutStamp {
 public:
  LayoutStamp() noexcept { add(layout_version); }

  LayoutStamp& add(std::uint64_t number) noexcept;
  LayoutStamp& add(std::string_view text) noexcept;
  /// Adds the names, types and offsets of its fields. What a structure or an enumeration is called makes no difference.
  LayoutStamp& add(const Schema& type);

  [[nodiscard]] std::uint32_t value() const noexcept { return hash_; }

 private:
  std::uint32_t hash_ = 2166136261u;  // FNV-1a.
};

}  // namespace throng::detail
