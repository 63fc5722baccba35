#pragma once

#include <string_view>

namespace throng::detail::math {

/// A function of the math library, compiled for the CPU. It ignores the arguments past those that it has.
template <class T>
using NativeFunction = T (*)(T, T, T);

/// The `library` function of ir/math_functions.hpp with that name, for `float` or `double`. Null if there is none.
template <class T>
[[nodiscard]] NativeFunction<T> find_native(std::string_view name) noexcept;

}  // namespace throng::detail::math
