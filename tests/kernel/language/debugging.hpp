#pragma once

#undef NDEBUG
#include <cassert>

#include "throng/kernel/kernel.hpp"

// debugging_test.cpp knows these lines by their numbers.
namespace sample::debugging {
using namespace throng::kernel;

struct Number {
  int value = 0;
};
THRONG_FIELDS(Number, value);

struct Board {
  int turn = 0;
  std::array<int, 4096> cells{};
};
THRONG_FIELDS(Board, turn, cells);

inline int share(int whole, int parts) { return whole / parts; }

THRONG_KERNEL void slip(Number& number, Param<int> which) {
  const std::array<int, 6> table{1, 2, 3, 4, 5, number.value};
  if (which == 0) assert(number.value < 700);
  if (which == 1) number.value = table[uint(number.value)];
  if (which == 2) number.value = share(7, number.value - 5);
  if (which == 3) number.value = *(table.begin() + number.value);
  if (which == 4) number.value = table.at(uint(number.value));
  for (int k = 0; which == 5 && k < 100'000; ++k) number.value = number.value * 31 % 1000 + k % 7;
}

THRONG_KERNEL void report(Entity self, const Number& number) {
  if (number.value % 500 != 1) return;
  print("{} has {:>4}, {{odd}} {}", self, number.value, number.value % 2 == 1);
  print("{:.1f} {} {}", vec2(float(number.value) / 4, 2), std::int64_t{number.value} << 32, 0.5 * number.value);
  assert(number.value != 1501);
}

THRONG_KERNEL void mark(Board& board, const Number& number) {
  board.cells[uint(number.value)] += ++board.turn;
  std::array<int, 512> scratch{};
  scratch[uint(number.value) % 512] = 5;
  board.cells[4095] += scratch[uint(board.turn)];
}

THRONG_KERNEL void peek(Number& number, Board mine, Lookup<Board> boards, Entity self, Array<int> weights) {
  const Board other = boards.get(self);
  const Board* found = boards.find(Entity{});
  number.value =
      mine.cells[uint(number.value)] + other.cells[4095] * weights[1] + (found != nullptr ? found->turn : 1000);
}

inline const Board& first_board(Lookup<Board> boards, Entity entity) {
  for (;; ++entity.index) {
    if (const Board& board = boards.get(entity); board.turn >= 0) return board;
  }
}

THRONG_KERNEL void search(Number& number, Lookup<Board> boards, Entity self) {
  assert(number.value != 9);
  number.value = first_board(boards, self).cells[uint(number.value)];
}

}  // namespace sample::debugging
