#pragma once

#include <array>
#include <cstdint>

#include "throng/kernel/kernel.hpp"

// Integer kernels that give every kind of command. Each folds what it reads into what it writes, so a row that went
// astray shows.
namespace ecology {

using namespace throng::kernel;

struct Life {
  uint seed = 0;
};
THRONG_FIELDS(Life, seed);

struct Prey {
  Entity entity;
};
THRONG_FIELDS(Prey, entity);

/// Rows of three bytes share words.
struct Coat {
  std::array<std::uint8_t, 3> colour{};
};
THRONG_FIELDS(Coat, colour);

/// So large that a chunk has only 512 rows.
struct Store {
  std::array<uint, 150> food{};
};
THRONG_FIELDS(Store, food);

/// Whole coordinates, so both processors give the same bits.
struct Spot {
  vec2 at;
};
THRONG_FIELDS(Spot, at);

struct Sick {};
THRONG_COMPONENT(Sick);

/// CPU-only.
struct Name {
  int letters = 0;
};
THRONG_COMPONENT(Name);

struct Census {
  uint count = 0;
  uint seeds = 0;
};
THRONG_FIELDS(Census, count, seeds);

struct Mass {
  float total = 0;
};
THRONG_FIELDS(Mass, total);

struct Cry {
  Entity entity;
};
THRONG_FIELDS(Cry, entity);

inline uint stirred(uint a, uint b) {
  const uint mixed = (a ^ b) * 2654435761u + b;
  return (mixed ^ (mixed >> 15u)) * 0x846ca68bu;
}

/// True for about `chance` in 256.
inline bool happens(uint seed, uint salt, uint chance) { return stirred(seed, salt) >> 24 < chance; }

inline Coat coat_of(uint seed) { return {{std::uint8_t(seed), std::uint8_t(seed >> 8), std::uint8_t(seed >> 16)}}; }

inline Spot spot_of(uint seed) { return {vec2(float(stirred(seed, 17) % 48), float(stirred(seed, 18) % 48))}; }

THRONG_KERNEL void age(Entity self, Life& life, Optional<Coat> coat, Optional<Store&> store, Optional<Sick> sick) {
  life.seed = stirred(life.seed, self.index + self.generation * 31 + (sick.has() ? 7 : 0));
  if (coat.has()) life.seed += coat.get().colour[0] + coat.get().colour[2];
  if (store.has()) life.seed += ++store.get().food[149];
}

THRONG_KERNEL void replace(Entity self, const Life& life, Commands commands, Param<uint> chance) {
  if (!happens(life.seed, 1, chance)) return;
  commands.spawn(Life{~life.seed});
  commands.destroy(self);
}

THRONG_KERNEL void die(Entity self, const Life& life, Commands commands, Param<uint> chance) {
  if (happens(life.seed, 2, chance)) commands.destroy(self);
}

THRONG_KERNEL void breed(Entity self, const Life& life, Commands commands, Param<uint> chance) {
  if (happens(life.seed, 3, chance)) commands.spawn(Life{life.seed + 1}, Prey{self});
  if (happens(life.seed, 4, chance / 2)) commands.spawn(Life{life.seed + 2}, coat_of(life.seed));
  if (happens(life.seed, 5, chance / 8)) commands.spawn(Life{life.seed + 3}, Store{{life.seed}}, Sick{});
}

/// In a loop, so its output has no bound.
THRONG_KERNEL void swarm(const Life& life, Commands commands, Param<uint> litter) {
  for (uint i = 0; i < litter; ++i) commands.spawn(Life{life.seed + i});
}

/// Every row changes archetype at each run.
THRONG_KERNEL void flip(Entity self, const Life& /*life*/, Optional<Sick> sick, Commands commands) {
  if (sick.has()) {
    commands.remove<Sick>(self);
  } else {
    commands.add(self, Sick{});
  }
}

THRONG_KERNEL void moult(Entity self, const Life& life, Commands commands, Param<uint> chance) {
  if (happens(life.seed, 6, chance)) commands.set(self, coat_of(life.seed * 3));
  if (happens(life.seed, 7, chance)) commands.remove<Coat>(self);
  if (happens(life.seed, 8, chance)) commands.add(self, coat_of(life.seed * 5));
  if (happens(life.seed, 9, chance)) commands.set(self, coat_of(life.seed * 7), Life{life.seed * 9});
}

/// Many rows aim at one entity, which may be dead.
THRONG_KERNEL void hunt(const Life& life, const Prey& prey, Commands commands, Param<uint> chance) {
  if (happens(life.seed, 10, chance)) commands.set(prey.entity, Life{life.seed});
  if (happens(life.seed, 11, chance / 2)) commands.add(prey.entity, Sick{});
  if (happens(life.seed, 12, chance / 2)) commands.remove<Sick>(prey.entity);
  if (happens(life.seed, 13, chance / 8)) commands.destroy(prey.entity);
}

THRONG_KERNEL void raise(const Life& life, Commands commands, Param<uint> chance) {
  if (!happens(life.seed, 14, chance)) return;
  const Entity child = commands.spawn(Life{life.seed * 3}, coat_of(life.seed));
  if (life.seed % 3 == 0) commands.add(child, Sick{});
  if (life.seed % 5 == 0) commands.remove<Coat>(child);
  if (life.seed % 7 == 0) commands.destroy(child);
  if (life.seed % 2 == 0) commands.set(child, Life{life.seed * 5});
}

/// Provisional entities go into a component, and into the value of a command.
THRONG_KERNEL void adopt(const Life& life, Prey& prey, Commands commands, Param<uint> chance) {
  if (!happens(life.seed, 15, chance)) return;
  prey.entity = commands.spawn(Life{life.seed * 7});
  if (life.seed % 2 == 0) commands.spawn(Life{life.seed * 11}, Prey{prey.entity});
}

THRONG_KERNEL void announce(const Life& life, Commands commands, Events<Cry> cries, Param<uint> chance) {
  if (happens(life.seed, 16, chance)) cries.send({commands.spawn(Life{life.seed * 13})});
}

THRONG_KERNEL void stalk(Life& life, const Prey& prey, Before<Life> before, Lookup<Sick> sick) {
  if (before.has(prey.entity)) life.seed = stirred(life.seed, before.get(prey.entity).seed + sick.has(prey.entity));
}

THRONG_KERNEL void count(Entity self, const Life& life, Sum<Census> census, Events<Cry> cries) {
  census.add({1, life.seed});
  if (life.seed % 64 == 0) cries.send({self});
}

THRONG_KERNEL void drift(Life& life, Resource<Census> census, Random random, CurrentTick tick, Param<uint> salt) {
  life.seed = stirred(life.seed + census->seeds, random.bits() + tick.value * salt);
}

/// Draws the population towards `target`, so that it can be left alone for long.
THRONG_KERNEL void regulate(Entity self, const Life& life, Resource<Census> census, Random random, Commands commands,
                            Param<uint> target) {
  if (random.below(census->count + 1) > target) commands.destroy(self);
  if (random.below(target + 1) > census->count) commands.spawn(Life{life.seed ^ random.bits()});
}

/// Entities enter the grids, leave them, and are born in them.
THRONG_KERNEL void settle(Entity self, const Life& life, Commands commands, Param<uint> chance) {
  if (happens(life.seed, 19, chance * 2)) commands.add(self, spot_of(life.seed));
  if (happens(life.seed, 20, chance / 2)) commands.remove<Spot>(self);
  if (happens(life.seed, 21, chance / 2)) commands.spawn(Life{life.seed * 17}, spot_of(~life.seed));
}

THRONG_KERNEL void roam(const Life& life, Spot& spot, Param<uint> chance) {
  if (happens(life.seed, 22, chance)) spot = spot_of(life.seed);
}

/// It writes what the grid carries, and the order of the neighbours counts.
THRONG_KERNEL void mingle(Life& life, const Spot& spot, Neighbours<Spot, Life> grid, Param<float> radius) {
  for (const auto [other, at, theirs] : grid.within(spot.at, radius))
    life.seed = stirred(life.seed + other.index, theirs.seed + other.generation + uint(at.x));
}

/// The searchers need not be in the grid, and only some of those that are have a coat.
THRONG_KERNEL void mimic(Life& life, Neighbours<Spot, Coat, Life> grid, Param<float> radius) {
  for (const auto [other, at, coat, theirs] : grid.within(spot_of(life.seed).at, radius))
    life.seed = stirred(life.seed + other.index, theirs.seed + coat.colour[0] + coat.colour[2] * 256u);
}

/// Takes the place of its first neighbour with a greater seed.
THRONG_KERNEL void oust(const Life& life, const Spot& spot, Neighbours<Spot, Life> grid, Commands commands,
                        Param<uint> chance) {
  if (!happens(life.seed, 23, chance)) return;
  Entity ousted{};
  for (const auto [other, at, theirs] : grid.within(spot.at, 1.5f)) {
    if (!ousted && theirs.seed > life.seed) ousted = other;
  }
  if (!ousted) return;
  commands.destroy(ousted);
  commands.spawn(Life{life.seed * 19 + ousted.index}, spot);
}

THRONG_KERNEL void notice(Life& life, Changed<Coat> /*changed*/) { life.seed += 1; }

THRONG_KERNEL void weigh(const Life& life, Sum<Mass> mass) { mass.add({float(life.seed) / 3}); }

THRONG_KERNEL void stumble(Entity self, const Life& life, Commands commands, Lookup<Coat> coats) {
  commands.destroy(self);
  if (life.seed == 7) commands.spawn(coats.get(self));
}

}  // namespace ecology
