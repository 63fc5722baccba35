#pragma once

// All that the code of a random kernel may name. None of it is Throng's, so a kernel can be compiled and run alone.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <type_traits>
#include <utility>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#define CHOOSE(condition, a, b) ((condition) ? (a) : (b))

namespace random_kernels {

using i8 = std::int8_t;
using u8 = std::uint8_t;
using i16 = std::int16_t;
using u16 = std::uint16_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;

template <class T, std::size_t N>
using BuiltInArray = T[N];

/// What a kernel reads and writes of one row. It has no padding. cpp_types.py lists the same fields.
struct Data {
  i64 longs[2];
  u64 wide;
  double doubles[2];
  std::array<i32, 4> ints;
  u32 word;
  u32 cells[40];
  float real;
  float floats[4];
  glm::vec3 point;
  glm::ivec2 tile;
  glm::mat2 turn;
  i16 shorts[3];
  u16 half;
  std::array<u8, 5> bytes;
  i8 tiny;
  bool flags[2];
  u32 trace;  ///< A hash of the values that the kernel's variables had.
};

/// Folds a value into a hash. All NaNs count as one.
template <class T>
  requires std::is_arithmetic_v<T>
void note(u32& trace, T value) {
  if constexpr (std::is_floating_point_v<T>) {
    note(trace, std::isnan(value) ? 1 : std::bit_cast<std::conditional_t<sizeof(T) == 4, u32, u64>>(value));
  } else {
    if constexpr (sizeof(T) == 8) note(trace, static_cast<u32>(value >> 32));
    trace = (trace ^ trace >> 15) * 0x2c1b3c6du + static_cast<u32>(value) + 1;
  }
}

template <glm::length_t N, class T>
void note(u32& trace, const glm::vec<N, T>& vector) {
  for (glm::length_t i = 0; i < N; ++i) note(trace, vector[i]);
}

template <glm::length_t N>
void note(u32& trace, const glm::mat<N, N, float>& matrix) {
  for (glm::length_t i = 0; i < N; ++i) note(trace, matrix[i]);
}

template <class A, class B>
void note(u32& trace, const std::pair<A, B>& pair) {
  note(trace, pair.first);
  note(trace, pair.second);
}

template <class T, std::size_t N>
void note(u32& trace, const std::array<T, N>& array) {
  for (const T& element : array) note(trace, element);
}

template <class T, std::size_t N>
void note(u32& trace, const T (&array)[N]) {
  for (const T& element : array) note(trace, element);
}

/// Converts a float to an integer, where that is defined.
template <class To, class From>
To truncated(From value) {
  using Limits = std::numeric_limits<To>;
  const bool fits = value >= static_cast<From>(Limits::min()) && value < static_cast<From>(Limits::max());
  return fits ? static_cast<To>(value) : To{7};
}

/// A function that returns one of its references.
template <class T>
T& either(bool first, T& a, T& b) {
  if (first) return a;
  return b;
}

}  // namespace random_kernels
