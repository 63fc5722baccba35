#pragma once

#include "throng/kernel/kernel.hpp"

namespace throng::apps::balloons {

using namespace throng::kernel;

struct Flight {
  vec3 position;
  float climb;  ///< Metres a second.
};
THRONG_FIELDS(Flight, position, climb);

struct Look {
  vec3 colour;
  float radius;
};
THRONG_FIELDS(Look, colour, radius);

/// The box that decorations stay in, by leaving at one side and coming back at the other, and the wind in it.
struct Air {
  vec3 low;
  vec3 high;
  vec3 wind;
};
THRONG_FIELDS(Air, low, high, wind);

struct Step {
  float seconds;
};
THRONG_FIELDS(Step, seconds);

THRONG_KERNEL void drift(Flight& flight, Resource<Air> air, Resource<Step> time) {
  const vec3 sway = 0.15f * vec3(sin(1.7f * flight.position.y), 0.0f, cos(1.3f * flight.position.y));
  const vec3 moved = flight.position + time->seconds * (air->wind + sway + vec3(0.0f, flight.climb, 0.0f));
  flight.position = air->low + mod(moved - air->low, max(air->high - air->low, vec3(0.1f)));
}

}  // namespace throng::apps::balloons
