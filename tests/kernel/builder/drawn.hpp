#pragma once

#include "throng/kernel/kernel.hpp"

// The compiled kernel whose random numbers a built one must have.
namespace native {

using namespace throng::kernel;

struct Drawn {
  uint bits = 0;
  uint below = 0;
  float one = 0;
  vec2 two{0};
};
THRONG_FIELDS(Drawn, bits, below, one, two);

THRONG_KERNEL void draw(Random random, Events<Drawn> events) {
  events.send(Drawn{random.bits(), random.below(1000), random.uniform(), random.uniform2()});
}

}  // namespace native
