#pragma once

#include <bit>
#include <cstdint>

namespace throng::detail::math {

template <class Unsigned>
inline constexpr int width_of = static_cast<int>(sizeof(Unsigned)) * 8;

/// An unsigned integer of twice the width of `Half`, for devices that have only those of 32 bits. It wraps.
template <class Half>
struct Wide {
  constexpr Wide() = default;
  constexpr Wide(std::uint32_t value) : low(value) {}
  constexpr Wide(Half low_half, Half high_half) : low(low_half), high(high_half) {}

  friend constexpr bool operator==(Wide a, Wide b) { return a.low == b.low && a.high == b.high; }
  friend constexpr bool operator<(Wide a, Wide b) { return a.high == b.high ? a.low < b.low : a.high < b.high; }
  friend constexpr Wide operator&(Wide a, Wide b) { return {a.low & b.low, a.high & b.high}; }
  friend constexpr Wide operator|(Wide a, Wide b) { return {a.low | b.low, a.high | b.high}; }
  friend constexpr Wide operator^(Wide a, Wide b) { return {a.low ^ b.low, a.high ^ b.high}; }
  friend constexpr Wide operator+(Wide a, Wide b) {
    const Half sum = a.low + b.low;
    return {sum, a.high + b.high + std::uint32_t{sum < a.low}};
  }
  friend constexpr Wide operator-(Wide a, Wide b) {
    return {a.low - b.low, a.high - b.high - std::uint32_t{a.low < b.low}};
  }
  /// The count of a shift is less than the width.
  friend constexpr Wide operator<<(Wide a, int count) {
    const int part = count & (width_of<Half> - 1);
    const Half lower = a.low << part;
    const Half upper = a.high << part | a.low >> 1 >> (width_of<Half> - 1 - part);
    return count == part ? Wide{lower, upper} : Wide{0, lower};
  }
  friend constexpr Wide operator>>(Wide a, int count) {
    const int part = count & (width_of<Half> - 1);
    const Half lower = a.low >> part | a.high << 1 << (width_of<Half> - 1 - part);
    const Half upper = a.high >> part;
    return count == part ? Wide{lower, upper} : Wide{upper, 0};
  }

  Half low{};
  Half high{};
};

using Wide64 = Wide<std::uint32_t>;

constexpr Wide64 full_product(std::uint32_t a, std::uint32_t b) {
  return {a * b, static_cast<std::uint32_t>((std::uint64_t{a} * b) >> 32)};
}
constexpr Wide<Wide64> full_product(Wide64 a, Wide64 b) {
  const Wide<Wide64> outer{full_product(a.low, b.low), full_product(a.high, b.high)};
  return outer + (Wide<Wide64>{full_product(a.low, b.high), 0} << 32) +
         (Wide<Wide64>{full_product(a.high, b.low), 0} << 32);
}
constexpr Wide64 operator*(Wide64 a, Wide64 b) {
  return full_product(a.low, b.low) + Wide64{0, a.low * b.high + a.high * b.low};
}

constexpr int leading_zeros(std::uint32_t a) { return std::countl_zero(a); }
template <class Half>
constexpr int leading_zeros(Wide<Half> a) {
  return a.high == 0 ? width_of<Half> + leading_zeros(a.low) : leading_zeros(a.high);
}

/// The most significant 32 bits.
constexpr std::uint32_t top_word(std::uint32_t a) { return a; }
template <class Half>
constexpr std::uint32_t top_word(Wide<Half> a) {
  return top_word(a.high);
}

/// Whether it is negative, if read as two's complement.
template <class Unsigned>
constexpr bool has_top_bit(Unsigned a) {
  return static_cast<std::int32_t>(top_word(a)) < 0;
}

/// As two's complement.
template <class Unsigned>
constexpr Unsigned sign_extended(int value) {
  if constexpr (width_of<Unsigned> == 32) {
    return static_cast<std::uint32_t>(value);
  } else {
    return {static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> 31)};
  }
}

/// A shift to the right by any count, which sets the lowest bit if it loses any. Rounding then goes as it would have.
template <class Unsigned>
constexpr Unsigned sticky_shift(Unsigned a, int count) {
  const int held = count < width_of<Unsigned> ? count : width_of<Unsigned> - 1;
  const Unsigned kept = a >> held;
  return kept | std::uint32_t{kept << held != a};
}

}  // namespace throng::detail::math
