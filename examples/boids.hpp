#pragma once

#include <numbers>

#include <throng/kernel/kernel.hpp>

using namespace throng::kernel;

struct Position {
  vec2 value;
};
THRONG_FIELDS(Position, value);

struct Heading {
  vec2 value;

  static Heading at(float angle) { return {{cos(angle), sin(angle)}}; }
  void turn(vec2 towards) { value = normalize(value + towards); }
};
THRONG_FIELDS(Heading, value);

constexpr float sight = 2.5f;
constexpr float stride = 0.3f;

THRONG_KERNEL void scatter(Position& p, Heading& heading, Random random, Param<vec2> arena) {
  p.value = (random.uniform2() * 2.0f - 1.0f) * arena;
  heading = Heading::at(random.uniform() * 2 * std::numbers::pi_v<float>);
}

// The grid shows the flock as it was, so each boid can turn and move while others look at it.
THRONG_KERNEL void fly(Position& p, Heading& heading, Neighbours<Position, Heading> grid, Param<vec2> arena) {
  vec2 towards{0}, along{0}, away{0};
  float count = 0;
  for (const auto [other, position, its_heading] : grid.within(p.value, sight)) {
    const auto offset = position - p.value;
    towards += offset;
    along += its_heading.value;
    away -= fast_divide(offset, dot(offset, offset) + 0.05f);  // The hardware's own division is enough here.
    ++count;
  }
  const auto home = clamp(p.value, -arena, arena) - p.value;
  heading.turn((towards * 0.1f + along * 0.25f) / count + away * 0.025f + home * 0.02f);
  p.value += heading.value * stride;
}
