#pragma once

#include <throng/kernel/kernel.hpp>

using namespace throng::kernel;

struct Position {
  vec2 value;
};
THRONG_FIELDS(Position, value);

struct Heading {
  vec2 value;
};
THRONG_FIELDS(Heading, value);

constexpr float sight = 2.5f;
constexpr float stride = 0.3f;

THRONG_KERNEL void scatter(Position& p, Heading& heading, Random random, Param<vec2> arena) {
  const vec3 draw = random.uniform3();
  p.value = (vec2(draw.x, draw.y) * 2.0f - 1.0f) * arena;
  heading.value = vec2(cos(draw.z * 6.283f), sin(draw.z * 6.283f));
}

// The grid and Before show the flock as it was, so each boid can turn and move while others look at it.
THRONG_KERNEL void fly(Position& p, Heading& heading, Neighbours<Position> grid, Before<Heading> headings,
                       Param<vec2> arena) {
  vec2 towards = vec2(0.0f);
  vec2 along = vec2(0.0f);
  vec2 away = vec2(0.0f);
  float count = 0.0f;
  for (Neighbour2 other : grid.within(p.value, sight)) {
    const vec2 offset = other.position - p.value;
    towards += offset;
    along += headings.get(other.entity).value;
    away -= offset / (dot(offset, offset) + 0.05f);
    count += 1.0f;
  }
  const vec2 home = clamp(p.value, -arena, arena) - p.value;
  heading.value = normalize(heading.value + (towards * 0.1f + along * 0.25f) / count + away * 0.025f + home * 0.02f);
  p.value += heading.value * stride;
}
