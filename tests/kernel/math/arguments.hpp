#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

namespace math_test {

template <class T>
using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
Word<T> word_of(T x) {
  return std::bit_cast<Word<T>>(x);
}

/// Whether they have the same bits, or are both NaNs.
template <class T>
bool same(T a, T b) {
  return word_of(a) == word_of(b) || (std::isnan(a) && std::isnan(b));
}

/// The number so many places further from zero.
template <class T>
T moved(T x, int places) {
  return std::bit_cast<T>(static_cast<Word<T>>(word_of(x) + static_cast<Word<T>>(places)));
}

template <class T>
using Arguments = std::array<T, 3>;

/// Where C has a rule of its own, or a function changes its method.
template <class T>
std::vector<T> edges() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> sizes{0, Limits::denorm_min(), 3 * Limits::denorm_min(), Limits::infinity(), Limits::quiet_NaN()};
  for (const T x : {Limits::min(), moved(Limits::max(), -1), T{0.5}, T{1}, T{2}, 1 / Limits::epsilon(),
                    2 / Limits::epsilon(), std::numbers::pi_v<T>, std::log(Limits::max())}) {
    sizes.insert(sizes.end(), {moved(x, -1), x, moved(x, 1)});
  }
  sizes.insert(sizes.end(), {0.75, 1.5, 2.5, 3, 8, 32, 41, 82, 1024, T{1e30f}, T{1e-30f}});
  std::vector<T> all;
  for (const T x : sizes) all.insert(all.end(), {x, -x});
  return all;
}

/// Numbers of every size, with more of those that programs use and of those that are hard.
template <class T>
T any_number(std::mt19937_64& random) {
  const auto up_to = [&](int end) { return static_cast<int>(random() % static_cast<std::uint64_t>(end)); };
  const auto unit = static_cast<T>(static_cast<double>(random() >> 11) * 0x1p-53);
  const T sign = up_to(2) == 0 ? 1 : -1;
  const int nudge = up_to(9) - 4;
  const int span = up_to(12);
  switch (up_to(10)) {
    case 0:
    case 1:
      return std::bit_cast<T>(static_cast<Word<T>>(random()));
    case 2:
      return sign * std::ldexp(unit, std::numeric_limits<T>::min_exponent + span - 6);
    case 3:
      return sign * std::ldexp(unit, up_to(130) - 65);
    case 4:
      return sign * (1 + std::ldexp(unit - T{0.5}, -up_to(24)));
    case 5:
      return sign * moved(static_cast<T>((1 + up_to(4 << span)) * (std::numbers::pi_v<long double> / 2)), nudge);
    case 6:
      return sign * static_cast<T>(up_to(4 << span)) / 2;
    case 7:
      return sign * std::ldexp(unit, span);
    default:
      return sign * std::ldexp(unit, span / 3);
  }
}

/// THRONG_MATH_CASES asks for a longer sweep.
inline int random_cases() {
  const char* const asked = std::getenv("THRONG_MATH_CASES");
  return asked != nullptr ? std::stoi(asked) : 2000;
}

/// Every pair of edges, or every edge for a function of one argument, and `count` random cases.
template <class T>
std::vector<Arguments<T>> arguments_for(std::size_t arity, int count) {
  std::mt19937_64 random(arity);
  std::vector<Arguments<T>> all;
  const std::vector<T> special = edges<T>();
  for (const T a : special) {
    for (std::size_t n = 0; n < (arity == 1 ? 1 : special.size()); ++n) {
      all.push_back({a, special[n], special[random() % special.size()]});
    }
  }
  for (int n = 0; n < count; ++n) {
    Arguments<T> next{any_number<T>(random), any_number<T>(random), any_number<T>(random)};
    // A power whose result is in range, and a sum that cancels.
    if (n % 4 == 0 && arity == 2) next[1] /= std::log(std::abs(next[0]));
    if (n % 4 == 0 && arity == 3) next[2] = moved(-next[0] * next[1], n / 4 % 3);
    all.push_back(next);
  }
  return all;
}

}  // namespace math_test
