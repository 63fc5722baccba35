#pragma once

#include "throng/kernel/kernel.hpp"

#include "bodies.hpp"

// FLAME GPU's "circles": points repel at under half of their reach and attract beyond it, and so gather into shells.
namespace throng::bench::circles {

using namespace throng::kernel;

struct Contacts {
  uint count;
};
THRONG_FIELDS(Contacts, count);

constexpr float reach = 2.0f;
constexpr float strength = 0.05f;
constexpr float angle_per_distance = -3.141f;  // NOLINT(modernize-use-std-numbers): the model has this for pi.

THRONG_KERNEL void settle(Position& p, Contacts& contacts, Neighbours<Position> grid) {
  vec3 force{0};
  uint count = 0;
  for (const Neighbour other : grid.within(p.value, reach)) {
    const vec3 offset = other.position - p.value;
    const float square = dot(offset, offset);
    if (square == 0) continue;
    const float nearness = fast_inversesqrt(square);
    force += offset * (fast_sin(square * nearness * angle_per_distance) * strength * nearness);
    ++count;
  }
  p.value += fast_divide(force, float(max(count, 1u)));
  contacts.count = count;
}

}  // namespace throng::bench::circles
