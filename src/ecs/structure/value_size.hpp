#pragma once

#include <cstddef>
#include <type_traits>

namespace throng::detail::ecs {

/// Calls `visit(size)`, with the size as a constant if it is that of most components. A `memcpy` in a loop there then
/// makes no call and no test.
template <class Visit>
void with_value_size(std::size_t size, Visit&& visit) {
  switch (size) {
    case 4:
      return visit(std::integral_constant<std::size_t, 4>{});
    case 8:
      return visit(std::integral_constant<std::size_t, 8>{});
    case 12:
      return visit(std::integral_constant<std::size_t, 12>{});
    case 16:
      return visit(std::integral_constant<std::size_t, 16>{});
    default:
      return visit(size);
  }
}

}  // namespace throng::detail::ecs
