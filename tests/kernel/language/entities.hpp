#pragma once

#include "throng/kernel/kernel.hpp"

#include "parts.hpp"

using namespace throng::kernel;
using namespace sample;

enum class Gear : uint { low = 10, high = 20 };
THRONG_ENUM(Gear, low, high);

/// A component that is declared beside its kernels, with a member function for the CPU's own use.
struct Order {
  Gear gear = Gear::low;
  Entity made;

  [[nodiscard]] bool done() const { return bool(made); }
};
THRONG_FIELDS(Order, gear, made);

struct Spot {
  vec3 at{0};
};
THRONG_FIELDS(Spot, at);

using Labels = Components<Awkward, Order>;

THRONG_KERNEL void assemble(Entity self, const Order& order, Commands commands, Has<Parked>) {
  const Entity cart = commands.spawn(Cart{Running{{static_cast<int>(order.gear)}, {.damping = 2}}, {}}, Labels{});
  commands.set(cart, Order{.made = self});
  commands.set(self, Order{order.gear, cart});
  commands.remove<Running, Parked>(self);
}

THRONG_KERNEL void add_spoke(Optional<Wheel&> wheel) {
  if (wheel.has()) ++wheel.get().spokes;
}

THRONG_KERNEL void choose(Spring& spring, Optional<Wheel&> wheel) {
  spring = wheel.has() ? wheel.get().spring : Spring{7};
  add_spoke(wheel);
}

THRONG_KERNEL int roll(Random random) { return int(random.below(1'000'000)); }

THRONG_KERNEL void draw(Slots& out, Random random, Param<int> at_once) {
  if (at_once == 0) {
    for (uint k = 0; k < 5; ++k) out.i[k] = roll(random);
    return;
  }
  const ivec2 pair{roll(random), roll(random)};
  out.i = {pair.x, pair.y, roll(random), at_once > 0 || roll(random) > 0 ? roll(random) : -roll(random), roll(random)};
}

THRONG_KERNEL int spokes_of(Lookup<Wheel> wheels, Entity entity) { return wheels.get(entity).spokes; }

THRONG_KERNEL void gather(Entity self, const Spot& spot, Slots& out, Neighbours<Spot> grid, Lookup<Wheel> wheels,
                          Sum<Spring> sum) {
  for (const Neighbour& other : grid.within(spot.at, 2)) {
    if (other == self || !wheels.has(other)) continue;
    out.i[0] += spokes_of(wheels, other);
    out.f[0] += other.position.x;
    sum.add({1});
  }
}
