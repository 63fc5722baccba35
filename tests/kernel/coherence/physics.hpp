#pragma once

#include <array>

#include "throng/kernel/kernel.hpp"

// Integer kernels with every kind of access. Each folds what it reads into what it writes, so a stale value shows.
namespace physics {

using namespace throng::kernel;

struct Heat {
  uint value = 0;
};
THRONG_FIELDS(Heat, value);

struct Charge {
  uvec3 value{0};
};
THRONG_FIELDS(Charge, value);

/// So large that a chunk has only 256 rows.
struct Cargo {
  std::array<uint, 300> crates{};
};
THRONG_FIELDS(Cargo, crates);

struct Peer {
  Entity entity;
};
THRONG_FIELDS(Peer, entity);

struct Parent {
  Entity entity;
};
THRONG_FIELDS(Parent, entity);

struct Asleep {};
THRONG_COMPONENT(Asleep);

/// Derived: systems write the first, and a rule's function the second.
struct Glow {
  uint value = 0;
};
THRONG_FIELDS(Glow, value);

struct Shade {
  uint value = 0;
};
THRONG_FIELDS(Shade, value);

struct Weather {
  uint value = 0;
};
THRONG_FIELDS(Weather, value);

struct Total {
  uint count = 0;
  uint heat = 0;
};
THRONG_FIELDS(Total, count, heat);

struct Peak {
  uint heat = 0;
};
THRONG_FIELDS(Peak, heat);

struct Bins {
  std::array<uint, 5> counts{};
};
THRONG_FIELDS(Bins, counts);

struct Rumour {
  Entity entity;
  uint heat = 0;
};
THRONG_FIELDS(Rumour, entity, heat);

THRONG_KERNEL uint fold(uint a, uint b) {
  const uint mixed = (a ^ b) * 2654435761u + b;
  return mixed ^ (mixed >> 15u);
}

THRONG_KERNEL void warm(Heat& heat, Param<uint> amount) { heat.value += amount; }

THRONG_KERNEL void couple(Heat& heat, const Charge& charge, Without<Asleep> /*awake*/) {
  heat.value = fold(heat.value, charge.value.x + charge.value.y * 3u + charge.value.z * 7u);
}

THRONG_KERNEL void stow(Cargo& cargo, Optional<Heat> heat) {
  uint value = 1u;
  if (heat.has()) value = heat.get().value;
  cargo.crates[value % 300u] += value;
  cargo.crates[299] = fold(cargo.crates[299], cargo.crates[0]);
}

THRONG_KERNEL void drain(Charge& charge, Optional<Heat&> heat, Resource<Weather> weather) {
  charge.value += uvec3(weather->value, 1u, 2u);
  if (heat.has()) heat.get().value -= charge.value.x;
}

THRONG_KERNEL void envy(Charge& charge, const Peer& peer, Lookup<Heat> heat, Lookup<Asleep> asleep) {
  if (heat.has(peer.entity)) charge.value.y = fold(charge.value.y, heat.get(peer.entity).value);
  if (asleep.has(peer.entity)) charge.value.z += 1u;
}

THRONG_KERNEL void trade(Heat& heat, const Peer& peer, Before<Heat> before) {
  if (before.has(peer.entity)) heat.value = fold(heat.value, before.get(peer.entity).value);
}

THRONG_KERNEL void inherit(Heat& heat, Up<Parent, Heat> parent) {
  if (parent.has()) heat.value = fold(heat.value, parent.get().value);
}

THRONG_KERNEL void copy_peer(Peer& peer, Via<Parent, Charge> charge, Entity self) {
  if (charge.has() && charge.get().value.x % 4u == 0u) peer.entity = self;
}

THRONG_KERNEL void stir(Entity self, Heat& heat, Random random) {
  heat.value = fold(heat.value + self.index, random.bits());
}

THRONG_KERNEL void shine(Glow& glow, const Heat& heat) { glow.value = fold(glow.value, heat.value); }

THRONG_KERNEL void survey(const Heat& heat, Sum<Total> total, Max<Peak> peak, Histogram<Bins> bins) {
  total.add(Total{1u, heat.value});
  peak.add(Peak{heat.value});
  bins.add(heat.value % 5u);
}

THRONG_KERNEL void share(Charge& charge, Resource<Total> total) { charge.value.z += total->heat + total->count; }

THRONG_KERNEL void notice(Charge& charge, Changed<Heat> /*changed*/) { charge.value.x += 1u; }

THRONG_KERNEL void gossip(Entity self, const Heat& heat, Events<Rumour> rumours) {
  if (heat.value % 16u == 0u) rumours.send(Rumour{self, heat.value});
}

THRONG_KERNEL void churn(Entity self, const Heat& heat, Optional<Peer> peer, Commands commands, Param<uint> salt) {
  const uint lot = fold(heat.value + self.index, salt) % 128u;
  if (lot == 0u) commands.destroy(self);
  if (lot == 1u) commands.spawn(Heat{heat.value + 1u}, Peer{self}, Parent{self});
  if (lot == 2u) commands.add(self, Asleep{});
  if (lot == 3u) commands.remove<Asleep, Charge>(self);
  if (lot == 4u) commands.add(self, Charge{uvec3(heat.value)});
  if (lot == 5u && peer.has()) commands.set(peer.get().entity, Heat{salt});
}

THRONG_KERNEL void multiply(const Heat& heat, Commands commands) { commands.spawn(Heat{heat.value}, Asleep{}); }

}  // namespace physics
