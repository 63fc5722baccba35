#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

// Integer rounding, and operations on arrays of bits that are stored as 64-bit words, lowest bit first.
namespace throng::detail {

template <std::unsigned_integral T>
constexpr T divide_up(T value, std::type_identity_t<T> divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <std::unsigned_integral T>
constexpr T round_up(T value, std::type_identity_t<T> multiple) {
  return divide_up(value, multiple) * multiple;
}

/// How many 32-bit words hold this many bytes.
template <std::unsigned_integral T>
constexpr T words_for(T bytes) {
  return (bytes + 3) / 4;
}

/// The lowest `count` bits, for a count from 1 to 64.
constexpr std::uint64_t low_bits(std::uint32_t count) { return ~std::uint64_t{0} >> (64 - count); }
constexpr std::uint64_t bit_of(std::uint32_t index) { return std::uint64_t{1} << (index % 64); }
constexpr std::uint32_t lowest_bit(std::uint64_t word) { return static_cast<std::uint32_t>(std::countr_zero(word)); }
constexpr std::uint32_t count_bits(std::uint64_t word) { return static_cast<std::uint32_t>(std::popcount(word)); }
constexpr bool test_bit(const std::uint64_t* words, std::uint32_t index) {
  return (words[index / 64] & bit_of(index)) != 0;
}

/// Calls `visit(word index, mask)` for each word that the bits `[first, first + count)` touch.
template <class Visit>
constexpr void for_each_mask(std::uint32_t first, std::uint32_t count, Visit&& visit) {
  while (count > 0) {
    const std::uint32_t taken = std::min(count, 64 - first % 64);
    visit(first / 64, low_bits(taken) << (first % 64));
    first += taken;
    count -= taken;
  }
}

/// Calls `visit(bit)` for each set bit, lowest first.
template <class Visit>
constexpr void for_each_bit(std::uint64_t word, Visit&& visit) {
  for (; word != 0; word &= word - 1) visit(lowest_bit(word));
}

/// Calls `visit(first bit, count)` for each run of consecutive set bits, lowest first.
template <class Visit>
constexpr void for_each_stretch(std::uint64_t word, Visit&& visit) {
  while (word != 0) {
    const std::uint32_t first = lowest_bit(word);
    visit(first, lowest_bit(~(word >> first)));
    word &= word + bit_of(first);
  }
}

/// The first bit in `[from, end)` that equals `value`, or `end`.
constexpr std::uint32_t find_bit(const std::uint64_t* words, std::uint32_t from, std::uint32_t end, bool value) {
  const std::uint64_t flip = value ? 0 : ~std::uint64_t{0};
  for (; from < end; from += 64 - from % 64) {
    const std::uint64_t word = (words[from / 64] ^ flip) >> (from % 64);
    if (word != 0) return std::min(end, from + lowest_bit(word));
  }
  return end;
}

}  // namespace throng::detail
