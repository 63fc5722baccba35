#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "throng/core/schema.hpp"

namespace throng::detail {

namespace ecs {
struct ComponentType;
}

namespace kernel {

/// What the C++ compiler knows of a type or a constant.
struct Captured {
  enum class Kind { data, tag, list, parameter };

  Kind kind = Kind::data;
  std::string_view name;         ///< Of a tag.
  std::optional<Schema> schema;  ///< Of data.
  const ecs::ComponentType* component = nullptr;
  std::vector<Captured> parts;  ///< The types of a struct's fields, of an array's elements or of a list's components.
  std::uint32_t offset = 0;     ///< Of a field.
  bool has_constructors = false;
  bool is_std_array = false;
  std::vector<std::byte> initial;  ///< A struct's default value, if it has one.
  std::vector<std::byte> value;    ///< Empty for a type.
};

}  // namespace kernel
}  // namespace throng::detail
