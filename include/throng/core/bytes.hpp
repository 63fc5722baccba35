#pragma once

#include <cstddef>
#include <span>

namespace throng {

/// The bytes of one value, for push constants and raw writes.
template <class T>
[[nodiscard]] std::span<const std::byte> bytes_of(const T& value) noexcept {
  return std::as_bytes(std::span<const T, 1>(&value, 1));
}

/// The bytes of one value, as the target of a raw read.
template <class T>
[[nodiscard]] std::span<std::byte> writable_bytes_of(T& value) noexcept {
  return std::as_writable_bytes(std::span<T, 1>(&value, 1));
}

}  // namespace throng
