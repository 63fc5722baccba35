#pragma once

#include <algorithm>
#include <bit>
#include <compare>
#include <limits>
#include <numeric>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "throng/kernel/kernel.hpp"

#include "parts.hpp"

#define SAMPLE_MARGIN 2 + 3  // NOLINT(bugprone-macro-parentheses): the test is of how it binds.

// Kernels as people write C++. Nothing that they call is marked.
namespace sample::natural {
using namespace throng::kernel;

struct Shape {
  int sides = 3;
  [[nodiscard]] int corners() const { return sides; }
};

class Tile : public Shape {
 public:
  explicit Tile(int x, int scale = 2) : Shape{4}, index_(x * scale) {}
  Tile() : Tile(50) {}

  [[nodiscard]] int index() const { return index_; }
  Tile& operator+=(int more) {
    index_ += more;
    return *this;
  }
  friend Tile operator-(const Tile& a, const Tile& b) { return Tile(a.index_ - b.index_, 1); }
  explicit operator bool() const { return index_ != 0; }

 private:
  int index_;
};

struct Capped {
  Capped& operator=(const Capped& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    points = std::min(other.points, 100);
    return *this;
  }
  int points = 0;
};

struct Square {
  int width = 2;
  int area = width * width;
  friend auto operator<=>(const Square&, const Square&) = default;
};

enum class Compass : std::uint8_t { north, east, south, west };
inline Compass& operator++(Compass& way) { return way = Compass((int(way) + 1) % 4); }

THRONG_KERNEL void classes(Param<Given> in, Slots& out) {
  Tile tile(in.i[0]);
  (tile += 1) += 2;
  Capped health;
  health = Capped{in.i[0] * 100};
  auto way = Compass(in.i[0] - 4);
  ++way;
  out.i = {tile.index(),          tile.corners(),         (Tile() - tile).index(),    bool(tile - Tile(tile)),
           health.points,         Square{in.i[0]}.area,   Square{in.i[0]} > Square{}, Square{in.i[0] - 5} == Square{},
           static_cast<int>(way), in.i[0] * SAMPLE_MARGIN};
}

template <class T, std::size_t N>
T total(const std::array<T, N>& values) {
  T sum{};
  for (std::size_t i = 0; i < N; ++i) sum += values[i];
  return sum;
}

template <class T>
auto doubled(T value) {
  if constexpr (std::is_integral_v<T>) {
    return value << 1;
  } else {
    return value + value;
  }
}

template <class... Numbers>
auto product(Numbers... numbers) {
  return (numbers * ...);
}

inline std::pair<int, float> split(float x) { return {int(x), x - float(int(x))}; }
inline int apply_twice(int (*function)(int), int x) { return function(function(x)); }

THRONG_KERNEL void generics(Param<Given> in, Slots& out) {
  const auto [whole, part] = split(in.f[0]);
  int calls = 0;
  const auto count = [&calls](auto step) { calls += int(step); };
  for (const int d : {-1, 0, 1, 20}) count(d * in.i[0]);
  count(2.5f);
  auto next = [n = in.i[0]]() mutable { return n++; };
  next();
  int a = 1, b = 2;
  std::tie(a, b) = std::tuple(b * in.i[0], a);
  out.i = {whole,
           calls,
           next(),
           total(in.i),
           doubled(in.i[0]),
           product(2, 3, in.i[0]),
           a,
           b,
           apply_twice([](int x) { return x * x; }, in.i[0])};
  if (const auto half = doubled(part); half > 0) out.f = {part, half};
}

inline void add_to(int& to, const int& from) {
  to += from;
  to += from;
}

THRONG_KERNEL void references(Param<Given> in, Slots& out) {
  int x = in.i[0], y = 10;
  add_to(x, x);
  const int& alias = ++y;
  y = 50;
  (x > y ? x : y) += 1;
  const int& larger = std::max(x, y);
  y += 1;
  vec3 v{1, 2, 3};
  float& lane = v[in.i[1]];
  lane = 9;
  int list[40]{};
  for (int i = 0; i < 40; ++i) list[i] = i * i % 17;
  std::swap(list[in.i[0]], list[in.i[0] + 1]);
  const int* best = nullptr;
  for (const int& each : list) {
    if (best == nullptr || each > *best) best = &each;
  }
  out.i = {x, alias, larger, list[3], list[4], int(best - list)};
  out.f = {v.x, v.y, v.z};
}

inline std::optional<int> first_above(std::span<const int> values, int limit) {
  const auto found = std::ranges::find_if(values, [limit](int value) { return value > limit; });
  return found != values.end() ? std::optional(*found) : std::nullopt;
}

THRONG_KERNEL void library(Param<Given> in, Slots& out) {
  std::array<int, 8> copy{};
  std::copy(in.i.begin(), in.i.begin() + 4, copy.begin() + 1);  // NOLINT(modernize-use-ranges)
  std::ranges::reverse(copy);
  out.i = {first_above(in.i, 4).value_or(-1),
           first_above(in.i, 99).value_or(-1),
           std::accumulate(in.i.begin(), in.i.end(), 0),
           *std::ranges::max_element(in.i),
           copy[6],
           copy == in.i,
           std::clamp(in.i[1], 0, 4),
           std::popcount(uint(in.i[2])),
           int(std::bit_width(uint(in.i[1]))),
           findMSB(-in.i[3] * 8),
           int(std::size_t(in.i[3] - 2) % std::size_t{7}),
           isnan(in.f[0] * std::numeric_limits<float>::infinity() * 0)};
  const quat look = quatLookAt(vec3(in.f[2], 0, 0), vec3(0, 1, 0));
  out.f = {lerp(2.0f, 4.0f, in.f[0]), hypot(3 * in.f[2], 4.0f),  erf(in.f[2]), lgamma(in.f[1]), log1p(in.f[2]),
           (look * vec3(0, 0, -1)).x, quat_cast(mat3(in.f[2])).w};
}

THRONG_KERNEL void doubles(Param<Given> in, Slots& out) {
  const double big = 1e15 * in.f[0];
  // NOLINTNEXTLINE(modernize-use-std-numbers): what is left of the root shows that it was taken in double.
  out.f = {float(big + 1 - big), float(in.f[0] * 0.1), float((std::sqrt(2.0 * in.f[0]) - 1.4142135) * 1e8),
           float(pow(in.f[1], 3))};
}

inline int grade(int score) {
  switch (score / 10) {
    case 10:
    case 9:
      return 1;
    case 8:
      if (score == 85) break;
      [[fallthrough]];
    default:
      score += 1000;
      [[fallthrough]];
    case 0:
      return score;
  }
  for (int i = 0; i < score; ++i) {
    for (int j = 0;; ++j) {
      if (j > i) break;
      if (j % 2 == 0) continue;
      if (i * j == 21) return 100 * i + j;
    }
  }
  return -1;
}

THRONG_KERNEL void jumps(Param<Given> in, Slots& out) {
  for (std::size_t k = 0; k < in.i.size(); ++k) out.i[k] = grade(in.i[k]);
}

extern const float set_in_a_source_file;
inline const vec2 worked_out{std::sqrt(16.0f), std::cbrt(27.0f)};
constexpr auto squares = [] {
  std::array<int, 100> all{};
  for (int i = 0; i < 100; ++i) all[std::size_t(i)] = i * i;
  return all;
}();

namespace fast {
constexpr int speed = 20;
inline float half(float x) { return x / 2; }
}  // namespace fast
constexpr int speed = 1;

namespace inner {
using fast::speed;
using namespace fast;
inline int half(int x) { return x / 2; }
inline float round(float x) { return float(int(x)); }

THRONG_KERNEL void lookup(Param<Given> in, Slots& out) {
  out.i = {speed * in.i[0], squares[std::size_t(in.i[0])], int(0.29f * 100.0f), int(float(16777217))};
  out.f = {float(half(in.i[0])), round(in.f[0]), set_in_a_source_file, worked_out[in.i[0] - 6]};
}
}  // namespace inner

THRONG_KERNEL void floats(Param<Given> in, Slots& out) {
  const float one = in.f[0], nan = in.f[1], infinity = in.f[2];
  for (int k = 0; k < 100; ++k) out.i[0] += int(float(41 * k) * one / 41.0f) != k;
  const float big = 1e8f * one;
  out.f = {(big + 1) - big,         fmod(82 * one, 41.0f), fmod(1e9f * one, 7.0f),
           fmod(5 * one, infinity), min(one, nan),         max(one, nan)};
  out.i[1] = nan != nan;  // NOLINT(misc-redundant-expression)
  out.i[2] = isnan(min(nan, one)) && isnan(infinity - infinity) && isnan(nan * 0) && !(nan < one) && !(nan >= one);
  out.i[3] = isinf(pow(one - 1, -one)) && signbit(-(one - 1));
}

}  // namespace sample::natural
