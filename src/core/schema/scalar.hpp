#pragma once

#include <cstdint>

#include "throng/core/schema.hpp"

// What kind of number each `Scalar` is.
namespace throng::detail {

/// In bytes.
constexpr std::uint32_t size_of(Scalar type) noexcept {
  if (type == Scalar::bool8 || type == Scalar::int8 || type == Scalar::uint8) return 1;
  if (type == Scalar::int16 || type == Scalar::uint16) return 2;
  return type == Scalar::int64 || type == Scalar::uint64 || type == Scalar::float64 ? 8 : 4;
}

constexpr bool is_bool(Scalar type) noexcept { return type == Scalar::boolean || type == Scalar::bool8; }

constexpr bool is_signed_integer(Scalar type) noexcept {
  return type == Scalar::int8 || type == Scalar::int16 || type == Scalar::int32 || type == Scalar::int64;
}

}  // namespace throng::detail
