#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "throng/kernel/events.hpp"

// Each run of a kernel reduces what its rows give into a new value of the resource `T`, which later systems see at
// once. The same value is also sent as an event.
namespace throng {

namespace detail::kernel {

enum class Fold : std::uint32_t { sum, min, max };
enum class Word : std::uint8_t { uint32, int32, float32 };

constexpr std::size_t max_folded_numbers = 64;

/// src/kernel/inputs/fold.glsl is its twin. Integer sums wrap, and `min` and `max` pass over a NaN.
inline std::uint32_t fold(Fold how, Word type, std::uint32_t total, std::uint32_t word) noexcept {
  const auto real = [](std::uint32_t bits) { return std::bit_cast<float>(bits); };
  if (how == Fold::sum)
    return type == Word::float32 ? std::bit_cast<std::uint32_t>(real(total) + real(word)) : total + word;
  if (type == Word::float32 && word << 1 > 0xff000000) return total;
  // Floats are ranked by their bits, so that neither the order of two zeros nor a device's subnormals matter.
  const auto rank = [type](std::uint32_t bits) {
    return type == Word::uint32 ? bits : type == Word::float32 && bits >= 1u << 31 ? ~bits : bits ^ 1u << 31;
  };
  return (rank(word) < rank(total)) == (how == Fold::min) ? word : total;
}

/// One task's share of a reduction.
struct Totals {
  std::uint32_t* words = nullptr;
  const Word* types = nullptr;
};

[[noreturn]] void raise_bad_bin(std::uint32_t bin, std::size_t count);

/// The base of `Sum`, `Min` and `Max`: folds each value into its task's totals.
template <Fold How, Described T>
class THRONG_DETAIL_ON_DEVICE(parameter) Folding {
  static constexpr std::size_t size = sizeof(T) / 4;
  static_assert(sizeof(T) % 4 == 0, "Sum, Min and Max take 32-bit integers and floats");
  static_assert(size <= max_folded_numbers, "Sum, Min and Max take up to 64 numbers; a Histogram takes more");

 public:
  explicit Folding(const Totals& totals) noexcept : totals_(totals) {}

  THRONG_DETAIL_ON_DEVICE(action) void add(const T& value) const noexcept {
    const auto words = std::bit_cast<std::array<std::uint32_t, size>>(value);
    for (std::size_t i = 0; i < size; ++i) totals_.words[i] = fold(How, totals_.types[i], totals_.words[i], words[i]);
  }

 private:
  Totals totals_;
};

}  // namespace detail::kernel

/// `add(value)` takes part in the sum of each of `T`'s numbers, which are 32-bit integers and floats.
template <class T>
struct Sum : detail::kernel::Folding<detail::kernel::Fold::sum, T> {
  using Sum::Folding::Folding;
};

/// The same for the least of each. With no values, a number is its type's greatest, which for a float is infinity.
template <class T>
struct Min : detail::kernel::Folding<detail::kernel::Fold::min, T> {
  using Min::Folding::Folding;
};

/// The same for the greatest of each.
template <class T>
struct Max : detail::kernel::Folding<detail::kernel::Fold::max, T> {
  using Max::Folding::Folding;
};

/// Counts into the bins of `T`, which are all of its numbers in order, and are `std::uint32_t`.
template <Described T>
class THRONG_DETAIL_ON_DEVICE(parameter) Histogram {
 public:
  explicit Histogram(const detail::kernel::Totals& totals) noexcept : bins_(totals.words) {}

  /// A bin past the last is an error.
  THRONG_DETAIL_ON_DEVICE(action) void add(std::uint32_t bin, std::uint32_t count = 1) const {
    if (bin >= sizeof(T) / 4) detail::kernel::raise_bad_bin(bin, sizeof(T) / 4);
    bins_[bin] += count;
  }

 private:
  std::uint32_t* bins_;
};

namespace detail::kernel {

MakeInput make_sum_input, make_min_input, make_max_input, make_histogram_input;

template <class P, class T>
struct Takes<P, Sum<T>> : TakesOutput<Sum<T>, const Totals, T> {
  using Takes::TakesOutput::TakesOutput;
  static constexpr Description description() { return {make_sum_input, "Sum", {component_of<T>}}; }
};

template <class P, class T>
struct Takes<P, Min<T>> : TakesOutput<Min<T>, const Totals, T> {
  using Takes::TakesOutput::TakesOutput;
  static constexpr Description description() { return {make_min_input, "Min", {component_of<T>}}; }
};

template <class P, class T>
struct Takes<P, Max<T>> : TakesOutput<Max<T>, const Totals, T> {
  using Takes::TakesOutput::TakesOutput;
  static constexpr Description description() { return {make_max_input, "Max", {component_of<T>}}; }
};

template <class P, class T>
struct Takes<P, Histogram<T>> : TakesOutput<Histogram<T>, const Totals, T> {
  using Takes::TakesOutput::TakesOutput;
  static constexpr Description description() { return {make_histogram_input, "Histogram", {component_of<T>}}; }
};

}  // namespace detail::kernel
}  // namespace throng
