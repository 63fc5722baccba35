#pragma once

#include "kernel/systems/components.hpp"

namespace game {

THRONG_KERNEL void tune(Health& health) { health.points = 1; }
THRONG_KERNEL void retune(Depth& depth) { depth.total = 1; }

constexpr int stock = 4;
constexpr int rounds = 1;
enum class Calibre { small = 2, large };

struct Magazine {
  int rounds = stock;
};
THRONG_FIELDS(Magazine, rounds);

THRONG_KERNEL void refill(Health& health) { health.points = Magazine{}.rounds * int(Calibre::large) + rounds; }

}  // namespace game
