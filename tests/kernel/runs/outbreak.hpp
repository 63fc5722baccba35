#pragma once

#include "throng/kernel/kernel.hpp"

// An epidemic among people who wander on whole coordinates, so both processors give the same bits.
namespace outbreak {

using namespace throng::kernel;

struct Spot {
  vec2 at;
};
THRONG_FIELDS(Spot, at);
struct Person {
  uint days_left;  ///< Of sickness.
  uint immune;
  uint diary;  ///< A hash of every tick that it has seen.
};
THRONG_FIELDS(Person, days_left, immune, diary);
struct Census {
  uint sick;
  uint diaries;
};
THRONG_FIELDS(Census, sick, diaries);
struct Recovery {
  Entity entity;
};
THRONG_FIELDS(Recovery, entity);
struct Reading {
  uint natural;
  int whole;
  float real;
};
THRONG_FIELDS(Reading, natural, whole, real);
struct Age {
  uint ticks;
};
THRONG_FIELDS(Age, ticks);

THRONG_KERNEL void wander(Spot& spot, Person& person, Random random, CurrentTick tick) {
  const uint way = random.below(9u);
  spot.at = clamp(spot.at + vec2(uvec2(way % 3u, way / 3u)) - 1.0f, 0.0f, 15.0f);
  person.diary = person.diary * 31u + tick.value + tick.high;
}

// Its constants are too many to push, though those that depend on the tick still are.
THRONG_KERNEL void infect(const Spot& spot, Person& person, Neighbours<Spot> grid, Before<Person> before, Random random,
                          CurrentTick tick, Param<uint> percent) {
  uint contacts = 0;
  for (const Entity other : grid.within(spot.at, 1.5f)) contacts += before.get(other).days_left != 0u ? 1u : 0u;
  if (person.immune == 0u && person.days_left == 0u && random.below(100u) < contacts * percent)
    person.days_left = 3u + tick.value % 4u;
}

THRONG_KERNEL void recover(Entity self, Person& person, Events<Recovery> recoveries, Sum<Census> census) {
  const bool recovers = person.days_left == 1u;
  if (person.days_left != 0u) --person.days_left;
  if (recovers) {
    person.immune = 1u;
    recoveries.send(Recovery{self});
  }
  census.add(Census{person.days_left != 0u ? 1u : 0u, person.diary});
}

THRONG_KERNEL void replace_the_immune(Entity self, const Spot& spot, const Person& person, Commands commands) {
  if (person.immune == 0u) return;
  commands.spawn(spot, Person{});
  commands.destroy(self);
}

struct Elder {};
THRONG_COMPONENT(Elder);

// The population grows by a third at each tick, and changes archetype.
THRONG_KERNEL void live(Entity self, Age& age, Random random, Commands commands, Sum<Census> census) {
  const uint fate = random.below(6u);
  if (fate < 3u) commands.spawn(Age{fate});
  if (fate == 3u) commands.destroy(self);
  if (fate == 4u) commands.add(self, Elder{});
  census.add(Census{1u, ++age.ticks});
}

THRONG_KERNEL void visit(const Spot& spot, Array<uint&> visits) { visits.atomic_add(uint(spot.at.x), 1u); }

THRONG_KERNEL void grow_older(Age& age, Sum<Age> total) { total.add(Age{++age.ticks}); }
THRONG_KERNEL void note_age(const Age& age, Person& person, Changed<Age> /*changed*/) { person.diary += age.ticks; }
THRONG_KERNEL void look_up_age(Age& age, Array<uint> table, CurrentTick tick, Param<uint> limit) {
  // The first row fails later than the others.
  age.ticks += table.get(tick.value >= limit + (age.ticks >= 1000u ? 5u : 0u) ? tick.value : 0u);
}
// It has more that depends on the tick than can be pushed.
THRONG_KERNEL void draw_much(Age& age, CurrentTick a, CurrentTick b, CurrentTick c, CurrentTick d, CurrentTick e,
                             CurrentTick f, CurrentTick g, Random random) {
  for (const uint drawn : {a.value, b.value, c.value, d.value, e.value, f.value, g.value, random.bits()})
    age.ticks = age.ticks * 31u + drawn;
}
THRONG_KERNEL void wave(Spot& spot) { spot.at = sin(spot.at * 100.0f + 1.0f); }
THRONG_KERNEL void add_reading(Sum<Reading> sum, Param<Reading> value) { sum.add(value); }

}  // namespace outbreak
