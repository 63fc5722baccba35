#pragma once

#include "throng/kernel/kernel.hpp"

#include "bodies.hpp"

namespace throng::bench::exact {

using namespace throng::kernel;

THRONG_KERNEL void light(Position& position, const Velocity& velocity) { position.value += velocity.value * 0.25f; }

/// Six library functions and two divisions a row.
THRONG_KERNEL void heavy(Position& position, const Velocity& velocity) {
  const vec3 at = position.value;
  const float range = sqrt(dot(at, at) + 1);
  const float angle = atan2(at.y, at.x) + velocity.value.x / range;
  const float radius = pow(range, 0.99f);
  position.value = vec3(radius * cos(angle), radius * sin(angle), exp(-at.z / range));
}

}  // namespace throng::bench::exact
