#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>
#include <variant>

#include "throng/kernel/kernel.hpp"

#include "parts.hpp"

// C++ that is hard for a compiler with no pointers, and for drivers.
namespace sample::corners {
using namespace throng::kernel;

template <int Last>
int ladder(int x) {
  if constexpr (Last < 0) {
    return -1;
  } else {
    if (x == Last) return 7000 / (x + 1);
    return ladder<Last - 1>(x);
  }
}

THRONG_KERNEL void deep(Param<Given> in, Slots& out) {
  for (uint k = 0; k < uint(in.i[7]); ++k) out.i[k] = ladder<99>(in.i[k]);
}

struct Weapon {
  const char* name;
  int damage;
  int (*bonus)(int);
};
inline int plus_one(int x) { return x + 1; }
constexpr std::array<Weapon, 5> weapons{{{"axe", 5, plus_one},
                                         {"bow", 7, [](int x) { return 2 * x; }},
                                         {"club", 2, nullptr},
                                         {"dart", 1, nullptr},
                                         {"epee", 3, plus_one}}};
constexpr auto steps = {1, 2, 3};
inline const Weapon& weapon(int which) { return weapons[uint(which)]; }
constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
constexpr int when() { return std::is_constant_evaluated() ? 1 : 2; }

struct Record {
  std::uint8_t tag;
  std::array<std::uint8_t, 4> bytes;
};
constexpr Record records[5] = {{9, {1, 0, 0, 0}}, {9, {2, 1, 0, 0}}};

THRONG_KERNEL void constants(Param<Given> in, Slots& out) {
  const int one = in.i[0];
  const Weapon copy = weapon(one);
  constexpr int ways = factorial(5), time = when();
  out.i = {copy.damage,
           copy.name[2],
           copy.bonus(10),
           weapon(one + 1).bonus == nullptr,
           std::ranges::find(weapons, 99 * one, &Weapon::damage) == weapons.end(),
           ways,
           time,
           when(),
           std::bit_cast<int>(records[one].bytes)};
  for (const int step : steps) out.i[9] += step * one;
}

THRONG_KERNEL void unions(Param<Given> in, Slots& out) {
  std::variant<int, bool, float> chosen = 500 * in.i[0], looped = chosen;
  if (in.i[1] != 0) chosen = true;
  for (int k = 0; k < in.i[1]; ++k) looped = 1.5f;
  out.i = {std::get<int>(chosen), std::get<int>(looped)};
}

THRONG_KERNEL void is_own(const Spring& own, Slots& out, Entity self, Lookup<Spring> springs, Param<Entity> other) {
  out.i = {&springs.get(self) == &own, &springs.get(other) == &own};
}

THRONG_KERNEL void spans_elements(Slots& out, Array<int> list) { out.i[0] = int(&list[5] - &list[1]); }

THRONG_KERNEL void masks(Param<Given> in, Slots& out) {
  const float on = float(in.i[0] > 5), infinity = in.f[1];
  out.i = {signbit(in.f[0] * on),
           isnan(infinity * on),
           isnan(infinity * (in.i[0] > 5 ? 1.0f : 0.0f)),
           signbit(in.f[2] >= 0 ? in.f[2] : -in.f[2]),
           std::uint8_t(std::uint64_t(in.f[3])),
           int(std::uint32_t(std::int64_t(in.f[3]))),
           signbit(in.f[0] * -0.0f),
           signbit(-(in.f[0] * on))};
}

THRONG_KERNEL void wide_integers(Param<Given> in, Slots& out) {
  const auto tiny = static_cast<std::int8_t>(in.i[0]);
  const std::int64_t a = in.i[1], b = std::int64_t{in.i[2]} << 32;
  out.i = {int(std::int64_t{tiny} >> 33), int((a - std::max(a, b)) >> 32)};
}

THRONG_KERNEL void compared_complement(Param<Given> in, Slots& out) {
  const auto low = [](std::int64_t wide) { return 0xffffffffu - std::uint32_t(wide >> 33); };
  const std::uint32_t flipped = in.i[0] > 0 ? low(std::int16_t(in.i[0])) : low(std::int64_t{in.i[1]} << 32);
  out.i = {int(flipped), flipped > 0 ? in.i[2] : -1};
}

THRONG_KERNEL void carried_truths(Param<Given> in, Slots& out) {
  bool a = in.i[0] > 0, b = false;
  int mask = 0x7fffffff;
  for (int turn = 0; turn < in.i[1]; ++turn) {
    std::swap(a, b);
    out.i[2] = ~mask;
    mask = turn;
  }
  out.i[0] = a;
  out.i[1] = b;
}

}  // namespace sample::corners
