#pragma once

#include "throng/kernel/kernel.hpp"

namespace soak {

using namespace throng::kernel;

struct Mayfly {
  uint ticks_left = 0;
  uint last_tick = 0;
  Entity first_perch;
};
THRONG_FIELDS(Mayfly, ticks_left, last_tick, first_perch);

struct Perch {
  Entity entity;
};
THRONG_FIELDS(Perch, entity);

struct Spot {
  vec2 value;
};
THRONG_FIELDS(Spot, value);

struct Company {
  uint neighbours = 0;
  uint perch_is_there = 0;
};
THRONG_FIELDS(Company, neighbours, perch_is_there);

struct Sturdy {};
THRONG_COMPONENT(Sturdy);

struct Asleep {};
THRONG_COMPONENT(Asleep);

/// What a mayfly leaves, both as an event and as an entity.
struct Husk {
  uint last_tick = 0;
};
THRONG_FIELDS(Husk, last_tick);

THRONG_KERNEL void live(Entity self, Mayfly& fly, Commands commands, Events<Husk> deaths) {
  fly.ticks_left -= 1u;
  if (fly.ticks_left != 0u) return;
  deaths.send(Husk{fly.last_tick});
  commands.spawn(Husk{fly.last_tick});
  commands.destroy(self);
}

THRONG_KERNEL void look_around(const Spot& spot, Company& company, Via<Perch, Sturdy> perch, Neighbours<Spot> grid) {
  company = Company{0u, perch.has() ? 1u : 0u};
  for (Neighbour2 other : grid.within(spot.value, 1.5f)) company.neighbours += other.entity ? 1u : 0u;
}

}  // namespace soak
