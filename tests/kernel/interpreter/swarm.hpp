#pragma once

#include <array>

#include "throng/kernel/kernel.hpp"

// A chaotic simulation in floats, in which one wrong bit soon changes everything.
namespace swarm {

using namespace throng::kernel;

struct Place {
  vec2 at{0};
};
THRONG_FIELDS(Place, at);

struct Drift {
  vec2 velocity{0};
  float energy = 1;
  float trace = 1;  ///< Dwindles through the subnormal numbers.
  float odd = 0;    ///< Is often a NaN or infinite.
  int whole = 0;
};
THRONG_FIELDS(Drift, velocity, energy, trace, odd, whole);

struct Totals {
  vec2 sum{0};
  int count = 0;
};
THRONG_FIELDS(Totals, sum, count);

struct Lowest {
  float value = 0;
};
THRONG_FIELDS(Lowest, value);

THRONG_KERNEL void steer(Entity self, const Place& place, Drift& drift, Neighbours<Place> grid, Random random,
                         Resource<Totals> totals) {
  vec2 push = (totals->sum / float(totals->count) - place.at) * 0.01f;
  for (const Neighbour2 other : grid.within(place.at, 2.0f)) {
    if (other.entity != self) push += (place.at - other.position) / (0.1f + distance(place.at, other.position));
  }
  drift.velocity = drift.velocity * 0.9f + push * fast_sin(push.x * 40 + random.uniform());
  drift.energy = pow(drift.energy, 0.9f) + random.uniform() * 0.7f;
  drift.trace *= 1e-9f * drift.energy;
  drift.odd = sqrt(push.y) / drift.trace - drift.odd * 0;
  drift.whole = int(drift.odd) ^ int(push.x * 1e10f);
}

THRONG_KERNEL void advance(Entity self, Place& place, Drift& drift, Commands commands, Sum<Totals> totals,
                           Min<Lowest> lowest) {
  place.at += drift.velocity * 0.3f;
  totals.add({place.at, 1});
  lowest.add({drift.velocity.x * 0});
  if (drift.energy > 2.2f) {
    drift.energy /= 3;
    commands.spawn(Place{place.at + 0.1f}, Drift{.trace = 1e-39f, .odd = -drift.odd});
  }
  if (fract(place.at.x) < 0.05f) commands.destroy(self);
}

struct Terms {
  std::array<float, 8> values{};
};
THRONG_FIELDS(Terms, values);

struct Bins {
  std::array<uint, 930> counts{};
};
THRONG_FIELDS(Bins, counts);

struct Echo {
  Terms terms;
};
THRONG_FIELDS(Echo, terms);

/// The histogram leaves no shared memory for the second sum.
THRONG_KERNEL void add_up(const Terms& terms, Sum<Terms> sums, Histogram<Bins> /*bins*/, Sum<Echo> echo) {
  sums.add(terms);
  echo.add({terms});
}

THRONG_KERNEL void edge_cases(Terms& terms) {
  auto& x = terms.values;
  x = {x[0] * 0.25f,    x[1] + x[1], x[2] / x[2],      -x[3],
       x[4] * x[4] - 1, x[5] / 3,    float(int(x[6])), fast_divide(x[7], 41)};
}

}  // namespace swarm
