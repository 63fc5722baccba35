#pragma once

#include "throng/kernel/kernel.hpp"

#include "bodies.hpp"

namespace throng::bench::boids {

using namespace throng::kernel;

struct Flockmates {
  uint count;
};
THRONG_FIELDS(Flockmates, count);

constexpr float sight = 1.0f;
constexpr float dt = 1.0f / 60.0f;
constexpr float cohesion = 0.5f;
constexpr float alignment = 1.0f;
constexpr float separation = 0.1f;
constexpr float softening = 0.01f;

THRONG_KERNEL void steer(Entity self, Position& p, Velocity& v, Flockmates& mates, Neighbours<Position, Velocity> grid,
                         Param<float> side) {
  vec3 towards{0}, along{0}, away{0};
  uint count = 0;
  for (const auto [other, position, velocity] : grid.within(p.value, sight)) {
    if (other == self) continue;
    const vec3 offset = position - p.value;
    towards += offset;
    along += velocity.value - v.value;
    away -= fast_divide(offset, dot(offset, offset) + softening);
    ++count;
  }
  const vec3 steering = fast_divide(towards * cohesion + along * alignment, float(max(count, 1u))) + away * separation;
  v.value = fast_normalize(v.value + steering * dt);
  p.value = fast_mod(p.value + v.value * dt, side);
  mates.count = count;
}

}  // namespace throng::bench::boids
