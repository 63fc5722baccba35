#pragma once

#include "throng/kernel/kernel.hpp"

#include "bodies.hpp"

namespace throng::bench::motion {

using namespace throng::kernel;

struct Leader {
  Entity entity;
};
THRONG_FIELDS(Leader, entity);

struct Centre {
  vec3 sum;
  uint count;
};
THRONG_FIELDS(Centre, sum, count);

struct Sighting {
  Entity entity;
  vec3 position;
};
THRONG_FIELDS(Sighting, entity, position);

THRONG_KERNEL void integrate(Position& position, const Velocity& velocity, Param<float> dt) {
  position.value += velocity.value * dt;
}

THRONG_KERNEL void stride(Position& position, const Velocity& velocity) { position.value += velocity.value; }

THRONG_KERNEL void brake(Velocity& velocity, Param<float> kept) { velocity.value *= kept; }

THRONG_KERNEL void follow(Velocity& velocity, const Leader& leader, Lookup<Position> positions) {
  velocity.value = positions.get(leader.entity).value;
}

THRONG_KERNEL void swap_places(Position& position, const Leader& leader, Before<Position> positions) {
  position = positions.get(leader.entity);
}

THRONG_KERNEL void find_centre(const Position& position, Sum<Centre> centre) { centre.add(Centre{position.value, 1u}); }

THRONG_KERNEL void scatter(Velocity& velocity, Random random) { velocity.value = random.uniform3(); }

THRONG_KERNEL void sight(Entity self, const Position& position, Events<Sighting> sightings) {
  if (self.index % 100u == 0u) sightings.send(Sighting{self, position.value});
}

}  // namespace throng::bench::motion
