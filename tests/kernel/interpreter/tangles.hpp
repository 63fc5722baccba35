#pragma once

#include <array>
#include <cstdint>

#include "throng/kernel/kernel.hpp"

// Integer kernels whose rows go different ways, which the interpreter must keep apart.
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
