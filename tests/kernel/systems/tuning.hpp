#pragma once

#include "kernel/systems/components.hpp"

namespace game {

THRONG_KERNEL void tune(Health& health) { health.points = 1; }
THRONG_KERNEL void retune(Depth& depth) { depth.total = 1; }

}  // namespace game
