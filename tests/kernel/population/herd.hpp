#pragma once

#include <array>

#include "throng/kernel/kernel.hpp"

// Animals with large rows, which can reach many archetypes, so that the room for the worst case is large.
namespace herd {

using namespace throng::kernel;

struct Animal {
  uint seed = 0;
};
THRONG_FIELDS(Animal, seed);
struct Spot {
  vec2 at;
};
THRONG_FIELDS(Spot, at);
struct Load {
  std::array<uint, 64> words{};
};
THRONG_FIELDS(Load, words);
struct Calf {
  Entity entity;
};
THRONG_FIELDS(Calf, entity);
struct Weight {
  float total = 0;
};
THRONG_FIELDS(Weight, total);
struct Red {};
THRONG_COMPONENT(Red);
struct Green {};
THRONG_COMPONENT(Green);
struct Blue {};
THRONG_COMPONENT(Blue);
struct Black {};
THRONG_COMPONENT(Black);
struct White {};
THRONG_COMPONENT(White);

inline uint stirred(uint a, uint b) {
  const uint mixed = (a ^ b) * 2654435761u + b;
  return (mixed ^ mixed >> 15) * 0x846ca68bu;
}
inline bool is_rare(uint seed, uint salt) { return stirred(seed, salt) >> 24 < 3; }

THRONG_KERNEL void renew(Entity self, Animal& animal, const Spot& spot, const Load& load, Commands commands) {
  animal.seed = stirred(animal.seed, self.index + 1);
  if (!is_rare(animal.seed, 1)) return;
  commands.spawn(Animal{~animal.seed}, spot, load);
  commands.destroy(self);
}

THRONG_KERNEL void brand(Entity self, const Animal& animal, Commands commands) {
  if (is_rare(animal.seed, 2)) commands.add(self, Red{});
  if (is_rare(animal.seed, 3)) commands.add(self, Green{});
  if (is_rare(animal.seed, 4)) commands.add(self, Blue{});
  if (is_rare(animal.seed, 5)) commands.add(self, Black{});
  if (is_rare(animal.seed, 6)) commands.add(self, White{});
}

THRONG_KERNEL void calve(const Animal& animal, Calf& calf, Commands commands) {
  calf.entity = commands.spawn(Animal{animal.seed * 7});
}

THRONG_KERNEL void sniff(Animal& animal, const Spot& spot, Neighbours<Spot, Load> grid) {
  for (const auto [other, at, load] : grid.within(spot.at, 1.0f))
    animal.seed = animal.seed * 31 + other.index + load.words[3];
}

THRONG_KERNEL void recall(Entity self, Animal& animal, Before<Load> before) {
  animal.seed += before.get(self).words[1];
}

THRONG_KERNEL void weigh(const Animal& animal, const Spot& spot, Has<Red> /*red*/, Neighbours<Spot> grid,
                         Sum<Weight> weight) {
  float near = 0;
  for (const Entity other : grid.within(spot.at, 1.0f)) near += float(other.index % 3);
  weight.add({float(animal.seed) / (animal.seed % 2 == 0 ? 3.0f : -3.0f) + near});
}

}  // namespace herd
