#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

// SIMD on four floats, by the vector extension of GCC and Clang. Arithmetic works lane by lane, and takes plain floats
// too.
namespace throng::detail {

using Float4 = float __attribute__((vector_size(16)));

[[nodiscard]] inline Float4 load4(const void* from) noexcept {
  Float4 value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

inline void store4(void* to, Float4 value) noexcept { std::memcpy(to, &value, sizeof value); }

[[nodiscard]] inline Float4 broadcast(float value) noexcept { return Float4{value, value, value, value}; }

template <int Lane>
[[nodiscard]] Float4 broadcast(Float4 value) noexcept {
  return __builtin_shufflevector(value, value, Lane, Lane, Lane, Lane);
}

/// `value` in each lane, negated where `test` is below zero.
[[nodiscard]] inline Float4 negate_where_negative(float value, Float4 test) noexcept {
  return test < 0.0f ? broadcast(-value) : broadcast(value);
}

[[nodiscard]] inline Float4 square_root(Float4 value) noexcept {
#ifdef __SSE__
  return _mm_sqrt_ps(value);
#else
  return Float4{std::sqrt(value[0]), std::sqrt(value[1]), std::sqrt(value[2]), std::sqrt(value[3])};
#endif
}

/// Four vectors, or the four components of four vectors.
struct Float4x4 {
  Float4 x;
  Float4 y;
  Float4 z;
  Float4 w;
};

[[nodiscard]] inline Float4x4 transposed(const Float4x4& m) noexcept {
  const Float4 a = __builtin_shufflevector(m.x, m.y, 0, 4, 1, 5);
  const Float4 b = __builtin_shufflevector(m.z, m.w, 0, 4, 1, 5);
  const Float4 c = __builtin_shufflevector(m.x, m.y, 2, 6, 3, 7);
  const Float4 d = __builtin_shufflevector(m.z, m.w, 2, 6, 3, 7);
  return {__builtin_shufflevector(a, b, 0, 1, 4, 5), __builtin_shufflevector(a, b, 2, 3, 6, 7),
          __builtin_shufflevector(c, d, 0, 1, 4, 5), __builtin_shufflevector(c, d, 2, 3, 6, 7)};
}

}  // namespace throng::detail
