#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "throng/kernel/kernel.hpp"

// Kernels whose rows go different ways, which the interpreter must keep apart.
namespace tangles {

using namespace throng::kernel;

struct Cell {
  uint seed = 0;
  uint result = 0;
};
THRONG_FIELDS(Cell, seed, result);

struct Link {
  Entity entity;
};
THRONG_FIELDS(Link, entity);

struct Note {
  uint seed = 0;
  uint turn = 0;
  uint provisional = 0;
};
THRONG_FIELDS(Note, seed, turn, provisional);

struct Ledger {
  std::array<std::uint16_t, 40> entries{};
};
THRONG_FIELDS(Ledger, entries);

/// Uses after a loop what the row's last turn made, while other rows take more turns.
THRONG_KERNEL void wander(Cell& cell, Random random) {
  uint state = cell.seed;
  for (uint before = state;; before += 7) {
    state = before * 5 + random.bits();
    if (state % 3 == 0) break;
  }
  uint last = 0;
  for (;;) {
    const uint drawn = random.below(5);
    last = state * 3 + drawn;
    state += last >> 3;
    if (drawn == 0) break;
    for (uint i = 0; i < state % 4; ++i) {
      if (random.below(9) == 0) {
        cell.result = last ^ i;
        return;
      }
      if (i == 1) continue;
      state ^= i << drawn;
    }
  }
  std::array<int, 24> counts{};
  for (uint i = 0; i < cell.seed % 30; ++i) counts[(last + i * i) % 24] -= int(i) / 3;
  const std::int64_t wide = std::int64_t(counts[last % 24]) * 0x123456789 / int(cell.seed % 7 + 1);
  cell.result = last + uint(wide >> 7) + uint(bitCount(state) + findMSB(state));
}

/// Folds every operator's result for two numbers into a hash.
template <class T>
std::uint64_t digest_of(T a, T b, uint shift) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint, std::uint64_t>;
  std::uint64_t hash = uint(a < b) + 2 * uint(a <= b) + 4 * uint(a == b) + 8 * uint(a != b);
  const auto mix = [&](auto... results) { ((hash = hash * 1'000'003 + std::bit_cast<Bits>(results)), ...); };
  if constexpr (std::is_integral_v<T>) {
    mix(Bits(a) + Bits(b), Bits(a) - Bits(b), Bits(a) * Bits(b), 0 - Bits(a), ~a, a & b, a | b, a ^ b);
    mix(a << shift, a >> shift, a << 3, a >> 5, T(float(a >> 2)), T(double(a >> 2)));
    if (b != 0 && b != T(-1)) mix(a / b, a % b);
  } else {
    mix(a - b, -a, a / (std::abs(b) + 1), std::floor(a), std::ceil(a), std::trunc(a), std::rint(a),
        std::sqrt(std::abs(b)));
    mix(std::fmod(a, T(7)), T(int(a)), T(std::int64_t(b)), T(uint(std::abs(a))), T(float(a)));
  }
  return hash;
}

THRONG_KERNEL void calculate(Cell& cell, Random random) {
  const std::uint64_t high = random.bits();
  const std::uint64_t a = high << 32 | random.bits();
  const std::uint64_t b = cell.seed % 4 == 0 ? a : cell.seed % 4 == 1 ? cell.seed % 3 - 1ull : a * a >> cell.seed % 64;
  const uint shift = cell.seed % 64;
  const std::uint64_t hash = digest_of(a, b, shift) + 3 * digest_of(std::int64_t(a), std::int64_t(b), shift) +
                             5 * digest_of(uint(a), uint(b), shift % 32) + 7 * digest_of(int(a), int(b), shift % 32) +
                             9 * digest_of(float(int(a)) / 1024, float(int(b)) / 1024, 0) +
                             11 * digest_of(double(int(a)) / 1000, double(int(b)) / 1000, 0);
  cell.result = uint(hash) ^ uint(hash >> 32);
}

/// The rows' arrays do not fit side by side.
THRONG_KERNEL void hoard(Cell& cell) {
  std::array<uint, 20000> slots;  // It reads only what it has written.
  for (uint i = 0; i <= cell.seed % 5; ++i) slots[19999 - i] = cell.seed + i;
  cell.result = slots[19999 - cell.seed % 5];
}

THRONG_KERNEL void spawn_once(const Cell& cell, Link& link, Commands commands, Events<Note> notes) {
  if (cell.seed % 3 == 0) link.entity = commands.spawn(Cell{cell.seed, 1});
  for (uint turn = 0; turn < cell.seed % 4; ++turn) notes.send({cell.seed, turn, link.entity.index});
}

THRONG_KERNEL void spawn_often(const Cell& cell, Link& link, Commands commands, Events<Note> notes) {
  for (uint turn = 0; turn < cell.seed % 4; ++turn) {
    link.entity = commands.spawn(Cell{cell.seed, turn}, link);
    notes.send({cell.seed, turn, link.entity.index});
  }
}

THRONG_KERNEL void spawn_unseen(const Cell& cell, Commands commands) {
  for (uint turn = 0; turn < cell.seed % 4; ++turn) commands.spawn(Cell{cell.seed, turn});
  if (cell.seed % 5 == 0) commands.spawn(Ledger{{std::uint16_t(cell.seed)}});
}

THRONG_KERNEL void descend(Cell& cell, Up<Link, Cell> above) {
  cell.result = cell.seed + (above.has() ? above.get().result * 3 : 0);
}

/// A later row fails at an earlier step.
THRONG_KERNEL void stumble(Cell& cell, const Link& link, Lookup<Ledger> ledgers, Array<uint> values) {
  uint result = 1;
  if (cell.seed == 90) result = values.get(cell.seed);
  if (cell.seed == 70) result = ledgers.get(link.entity).entries[0];
  cell.result = result;
}

THRONG_KERNEL void stumble_after_writing(const Cell& cell, Ledger& ledger) {
  ledger.entries[cell.seed % 20] = 1;
  ledger.entries[20 + 10 / (cell.seed - 5)] = 1;
}

}  // namespace tangles
