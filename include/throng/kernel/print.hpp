#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "throng/core/detail/device_operation.hpp"
#include "throng/core/fields.hpp"

namespace throng::detail::kernel {

/// One argument of `print` on the CPU: `count` numbers of one type.
struct Printed {
  const void* numbers = nullptr;
  Scalar type = Scalar::int32;
  std::uint32_t count = 1;
  bool is_handle = false;
};

template <class T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
Printed printed(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return {&value, scalar_of<std::underlying_type_t<T>>};
  } else {
    return {&value, scalar_of<T>};
  }
}
inline Printed printed(const Bool& value) { return {&value, Scalar::boolean}; }
template <class HandleTag>
Printed printed(const Handle<HandleTag>& handle) {
  return {&handle, Scalar::uint32, 2, true};
}
template <glm::length_t L, class T, glm::qualifier Q>
Printed printed(const glm::vec<L, T, Q>& vector) {
  return {&vector, scalar_of<T>, L};
}
template <class T, glm::qualifier Q>
Printed printed(const glm::qua<T, Q>& quaternion) {
  return {&quaternion, scalar_of<T>, 4};
}

void print_line(const char* format, std::span<const Printed> arguments);

}  // namespace throng::detail::kernel

namespace throng::kernel {

/// Writes a line to the standard output, in the order of rows on either side. `format` is a literal with a field such
/// as `{}` or `{:.2f}` for each argument: a number, an enum, an entity, a row, a vector or a quaternion.
///
/// It is for debugging. A kernel that prints is waited for on the GPU, and keeps to one thread on the CPU.
template <std::size_t N, class... Arguments>
  requires requires(const Arguments&... arguments) { (detail::kernel::printed(arguments), ...); }
THRONG_DETAIL_ON_DEVICE(print)
void print(const char (&format)[N], const Arguments&... arguments) {
  detail::kernel::print_line(
      format, std::array<detail::kernel::Printed, sizeof...(Arguments)>{detail::kernel::printed(arguments)...});
}

}  // namespace throng::kernel
