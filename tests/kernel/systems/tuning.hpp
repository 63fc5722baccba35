#pragma once

#include "kernel/systems/components.hpp"

namespace game {

THRONG_KERNEL void tune(Health& health) { health.points = 1; }
THRONG_KERNEL void retune(Depth& depth) { depth.total = 1; }

inline const float spare = std::sqrt(1.0f);
enum class Calibre { small = 2, large };
THRONG_ENUM(Calibre, small, large);

struct Magazine {
  int rounds = 4;
  Calibre calibre = Calibre::large;
};
THRONG_FIELDS(Magazine, rounds, calibre);

THRONG_KERNEL void refill(Health& health, const Magazine& magazine) {
  health.points = int(Magazine{}.rounds) * int(magazine.calibre) + int(spare);
}

}  // namespace game
