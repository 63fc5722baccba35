#pragma once

#include <string_view>

#include "kernel/glsl/input.hpp"

namespace throng::detail::kernel {

/// The interpreter's `has` or `get` of an `Optional`, a `Via` or an `Up`. `find(call)` gives the row's value, or null.
template <class Find>
[[nodiscard]] Operation optional_operation(std::string_view name, const ecs::ComponentState& component,
                                           const Find& find) {
  if (name == "has") return Operation::of([find](const RowCall& call) { return find(call) != nullptr; });
  return Operation::of([find, &component](const RowCall& call) {
    if (find(call) == nullptr) ecs::raise_absent(component.name);
  });
}

}  // namespace throng::detail::kernel
