#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace throng::detail::kernel {

/// A sum of floats with no rounding but the last, so that it does not depend on their order. exact_sum.glsl is its
/// twin. Subnormal numbers count as zero. It can add 32-bit integers instead, and then its first word is their sum.
struct ExactSum {
  /// Of a two's complement integer in units of the least float, with room for 2^42 of the greatest.
  static constexpr std::uint32_t digits = 10;
  static constexpr std::uint32_t infinity = 0x7f800000;
  static constexpr std::uint32_t sign = 0x80000000;

  /// Adds or subtracts `amount`, which is less than 2^63, at a digit.
  void add_at(std::uint32_t digit, std::uint64_t amount, bool subtracts = false) noexcept {
    for (; digit < digits && amount != 0; ++digit) {
      const auto low = static_cast<std::uint32_t>(amount);
      const std::uint32_t old = number[digit];
      number[digit] = subtracts ? old - low : old + low;
      amount = (amount >> 32) + ((subtracts ? old : number[digit]) < low ? 1 : 0);
    }
  }

  void add_float(std::uint32_t bits) noexcept {
    const std::uint32_t exponent = bits >> 23 & 0xff;
    if (exponent == 0xff) {
      infinities |= bits == infinity ? 1 : bits == (sign | infinity) ? 2 : 3;
    } else if (exponent != 0) {
      add_at((exponent - 1) / 32, std::uint64_t{(bits & 0x7fffff) | 0x800000} << (exponent - 1) % 32, bits >= sign);
    }
  }

  void add(const ExactSum& other) noexcept {
    for (std::uint32_t digit = 0; digit < digits; ++digit) add_at(digit, other.number[digit]);
    infinities |= other.infinities;
  }

  /// The bits of the nearest float.
  [[nodiscard]] std::uint32_t rounded() const noexcept {
    if (infinities != 0) return infinities == 1 ? infinity : infinities == 2 ? sign | infinity : 0x7fc00000;
    const std::uint32_t negative = number.back() & sign;
    ExactSum size;
    for (std::uint32_t digit = 0; digit < digits; ++digit) size.add_at(digit, number[digit], negative != 0);
    std::uint32_t top = digits - 1;
    while (top > 1 && size.number[top] == 0) --top;
    std::uint64_t window = std::uint64_t{size.number[top]} << 32 | size.number[top - 1];
    if (top == 1 && window < 0x800000) return 0;
    // What is below the window only breaks a tie.
    const bool has_more =
        std::any_of(size.number.begin(), size.number.begin() + top - 1, [](auto word) { return word != 0; });
    const auto zeros = static_cast<std::uint32_t>(std::countl_zero(window));
    window <<= zeros;
    const auto mantissa = static_cast<std::uint32_t>(window >> 40);
    const bool rounds_up = (window >> 39 & 1) != 0 && (has_more || window << 25 != 0 || mantissa % 2 != 0);
    return negative | std::min(((top * 32 + 8 - zeros) << 23) + mantissa + (rounds_up ? 1 : 0), infinity);
  }

  std::array<std::uint32_t, digits> number{};
  std::uint32_t infinities = 0;  ///< A bit for the positive one and a bit for the negative one. A NaN sets both.
};

}  // namespace throng::detail::kernel
