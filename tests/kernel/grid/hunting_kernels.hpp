#pragma once

#include "throng/kernel/kernel.hpp"

// Predators and prey. Every choice depends on the order of neighbours.
namespace throng::hunting_test {

using namespace throng::kernel;

struct Den {
  vec2 value;
};
THRONG_FIELDS(Den, value);

struct Hare {
  uint fat;
};
THRONG_FIELDS(Hare, fat);

struct Fox {
  uint food;
};
THRONG_FIELDS(Fox, food);

THRONG_KERNEL vec2 beside(const Den& den, Random& random) { return den.value + random.uniform2() * 2.0f - 1.0f; }

THRONG_KERNEL void roam(Den& den, Has<Hare> /*hares*/, Random random) { den.value = beside(den, random); }

THRONG_KERNEL void breed(const Den& den, const Hare& hare, Neighbours<Den> grid, Random random, Commands commands) {
  uint crowd = 0;
  uint fat = hare.fat;
  for (const Entity other : grid.within(den.value, 1)) {
    ++crowd;
    fat = fat * 31 + other.index;
  }
  if (crowd < 9 && random.below(3) == 0) commands.spawn(Den{beside(den, random)}, Hare{fat % 4});
}

THRONG_KERNEL void hunt(Entity self, const Den& den, Fox& fox, Neighbours<Den, Hare> hares, Random random,
                        Commands commands) {
  Entity caught{};
  for (const auto [hare, position, body] : hares.within(den.value, 1.5f)) {
    if (body.fat == 0) continue;
    caught = hare;
    fox.food += body.fat;
    break;
  }
  if (caught) commands.destroy(caught);
  if (fox.food >= 8) {
    fox.food -= 5;
    commands.spawn(Den{beside(den, random)}, Fox{2});
  }
  if (--fox.food == 0) commands.destroy(self);
}

}  // namespace throng::hunting_test
