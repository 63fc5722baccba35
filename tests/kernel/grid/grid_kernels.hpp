#pragma once

#include "throng/kernel/kernel.hpp"

namespace throng::grid_test {

using namespace throng::kernel;

struct Spot {
  vec3 value;
};
THRONG_FIELDS(Spot, value);

struct Body {
  float mass;
  vec2 heading;
  vec2 place;
};
THRONG_FIELDS(Body, mass, heading, place);

/// What a search found. `sum` does not depend on the order, and `digest` does.
struct Seen {
  uint count;
  uint sum;
  uint digest;
};
THRONG_FIELDS(Seen, count, sum, digest);

struct Hidden {};
THRONG_COMPONENT(Hidden);

THRONG_KERNEL void add_seen(Seen& seen, Entity other) {
  const uint number = other.index * 2654435761u + other.generation;
  seen.count += 1u;
  seen.sum += number * number;
  seen.digest = seen.digest * 31u + number;
}

THRONG_KERNEL void look(const Spot& spot, Seen& seen, Neighbours<Spot> grid, Param<float> radius) {
  seen = Seen{0u, 0u, 0u};
  for (Entity other : grid.within(spot.value, radius)) add_seen(seen, other);
}

THRONG_KERNEL void look_flat(const Body& body, Seen& seen, Neighbours<Body> grid, Param<float> radius) {
  seen = Seen{0u, 0u, 0u};
  for (Neighbour2 other : grid.within(body.place, radius)) {
    if (other.position.x >= body.place.x) add_seen(seen, other.entity);
  }
}

/// Nested searches of two grids, the outer left early.
THRONG_KERNEL void look_further(const Spot& spot, Seen& seen, Neighbours<Spot> first, Neighbours<Spot> second) {
  seen = Seen{0u, 0u, 0u};
  for (Neighbour near : first.within(spot.value, 1.0f)) {
    if (near.position.x <= spot.value.x) continue;
    for (Entity far : second.within(near.position, 1.5f)) add_seen(seen, far);
    break;
  }
}

/// Writes the key that it searches, in steps that floats hold exactly.
THRONG_KERNEL void jostle(Spot& spot, Neighbours<Spot> grid) {
  vec3 push = vec3(0.0f);
  for (Neighbour other : grid.within(spot.value, 1.0f)) push += sign(spot.value - other.position);
  spot.value += sign(push) * 0.125f;
}

/// A sum of floats that rounds, so its bits depend on the order of neighbours.
THRONG_KERNEL void drift(Spot& spot, Neighbours<Spot> grid) {
  vec3 pull = vec3(0.0f);
  for (Neighbour other : grid.within(spot.value, 1.3f)) pull = pull * 0.9f + (other.position - spot.value) * 0.03f;
  spot.value += pull;
}

struct Meeting {
  Entity from;
  Entity to;
};
THRONG_FIELDS(Meeting, from, to);

THRONG_KERNEL void meet(Entity self, const Spot& spot, Sum<Seen> total, Events<Meeting> meetings,
                        Neighbours<Spot> grid) {
  for (Entity other : grid.within(spot.value, 0.5f)) {
    total.add(Seen{1u, other.index, 0u});
    meetings.send(Meeting{self, other});
  }
}

/// Writes nothing, so it can share a stage with any other search.
THRONG_KERNEL void watch(const Spot& /*spot*/, Neighbours<Spot> /*grid*/) {}

THRONG_KERNEL void stretch(Spot& spot) { spot.value.x *= 2.0f; }

}  // namespace throng::grid_test
