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

THRONG_KERNEL void steer(Entity self, Position& p, Velocity& v, Flockmates& mates, Neighbours<Position> grid,
                         Before<Velocity> velocities, Param<float> side) {
  vec3 towards = vec3(0.0f);
  vec3 along = vec3(0.0f);
  vec3 away = vec3(0.0f);
  uint count = 0u;
  for (Neighbour other : grid.within(p.value, sight)) {
    if (other.entity == self) continue;
    const vec3 offset = other.position - p.value;
    towards += offset;
    along += velocities.get(other.entity).value - v.value;
    away -= offset / (dot(offset, offset) + softening);
    count += 1u;
  }
  const vec3 steering = (towards * cohesion + along * alignment) / float(max(count, 1u)) + away * separation;
  v.value = normalize(v.value + steering * dt);
  p.value = mod(p.value + v.value * dt, side);
  mates.count = count;
}

}  // namespace throng::bench::boids
