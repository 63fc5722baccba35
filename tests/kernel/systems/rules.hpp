#pragma once

#include "kernel/systems/components.hpp"

namespace game {

using namespace throng::kernel;

THRONG_KERNEL void walk(Place& place, const Pace& pace, Without<Frozen> /*moving*/, Param<int> steps) {
  place.cell += pace.cells * steps;
}

THRONG_KERNEL void recharge(Health& health, Optional<Shield&> shield, Optional<Frozen> frozen, Resource<Wind> wind) {
  if (shield.has()) shield.get().charge += wind->force;
  health.points += frozen.has() ? 100 : 1;
}

THRONG_KERNEL void follow_script(Entity self, Health& health, Param<Script> script, Param<int> extra) {
  health.points = script.moves[self.index % 40u] + extra;
}

THRONG_KERNEL void post(Ledger& ledger, Param<uint> page, Param<std::uint64_t> total) {
  ledger.page = page;
  ledger.total = total;
}

THRONG_KERNEL void count_changes(Depth& depth, Changed<Health> /*changed*/) { depth.total += 1; }
THRONG_KERNEL void hurt(Health& health, Has<Frozen> /*frozen*/) { health.points -= 1; }
THRONG_KERNEL void aliased(Health& health, const Health& same) { health.points += same.points; }

THRONG_KERNEL void scout(Depth& depth, const Target& target, Lookup<Health> health, Lookup<Frozen> frozen) {
  depth.total = -1;
  if (health.has(target.entity)) depth.total = health.get(target.entity).points;
  if (frozen.has(target.entity)) depth.total += 1000000;
}

THRONG_KERNEL void scout_blindly(Depth& depth, const Target& target, Lookup<Health> health) {
  depth.total = health.get(target.entity).points;
}

THRONG_KERNEL void steal(Health& health, const Target& target, Lookup<Health> others) {
  health.points = others.get(target.entity).points;
}

THRONG_KERNEL void take_over(Health& health, const Target& target, Before<Health> before) {
  health.points = before.get(target.entity).points;
}

THRONG_KERNEL void ask_parent(Depth& depth, Via<Parent, Health> parent) {
  depth.total = -1;
  if (parent.has()) depth.total = parent.get().points;
}

THRONG_KERNEL void inherit(Entity self, Depth& depth, const Health& health, Up<Parent, Depth> parent, Sum<Census> sum,
                           Events<Hit> hits) {
  depth.total = health.points;
  if (parent.has()) depth.total += parent.get().total;
  sum.add(Census{1u, depth.total, 0.0f});
  hits.send(Hit{self, depth.total});
}

THRONG_KERNEL void adopt(Parent& parent) { parent.entity = Entity{}; }

THRONG_KERNEL void roll(Dice& dice, Random random) {
  dice.bits = random.bits();
  dice.face = random.below(6u);
  dice.point = random.uniform3();
}

THRONG_KERNEL void drift(Place& place, const Health& health, Array<Flow> flow) {
  const Flow here = flow.get(uint(health.points));
  place.cell = here.push + ivec3(here.drag, 0, int(flow.size()));
}

THRONG_KERNEL void tread(const Health& health, Array<uint&> steps) { steps.atomic_add(uint(health.points), 2u); }

THRONG_KERNEL void smear(const Health& health, Array<uint> from, Array<uint&> to) {
  to.atomic_add(0u, from.get(uint(health.points)));
}

THRONG_KERNEL void pay(Health& health, const Home& home, Rows<Town> towns) {
  if (towns.contains(home.town)) health.points -= towns.get(home.town).tax;
}

THRONG_KERNEL void enrol(const Health& health, const Home& home, Rows<Town&> towns) {
  towns.atomic_add(home.town, &Town::people, 1u);
  towns.atomic_min(home.town, &Town::weakest, health.points);
  towns.atomic_max(home.town, &Town::strongest, health.points);
  towns.atomic_or(home.town, &Town::seen, 1u << uint(health.points + 8));
  towns.atomic_and(home.town, &Town::unseen, ~(1u << uint(health.points + 8)));
}

THRONG_KERNEL void report(Entity self, const Health& health, Events<Hit> hits) {
  for (int i = 0; i < health.points; ++i) hits.send(Hit{self, i});
}

THRONG_KERNEL void audit(const Ledger& ledger, Events<Ledger> copies) { copies.send(ledger); }

THRONG_KERNEL void reap(Entity self, const Health& health, Commands commands) {
  if (health.points <= 0) commands.destroy(self);
}

THRONG_KERNEL void freeze_target(const Target& target, Commands commands) {
  commands.add(target.entity, Frozen{}, Depth{5});
  commands.remove<Shield>(target.entity);
  commands.set(target.entity, Health{9}, Wind{1});
}

THRONG_KERNEL void promote(Entity self, const Rank& rank, Commands commands) {
  if (rank == Rank::high) {
    commands.remove<Rank>(self);
  } else {
    commands.add(self, Mood::angry, Rank::high);
  }
}

THRONG_KERNEL void rewrite(Script& script, const Health& health, Place& place) {
  script.moves[health.points] = 1;
  place.cell[health.points] = 1;
}

THRONG_KERNEL void breed(Entity self, const Health& health, Commands commands) {
  const Entity child = commands.spawn(Depth{health.points}, Parent{self});
  commands.spawn(Depth{-health.points}, Parent{child});
  commands.add(child, Frozen{});
}

THRONG_KERNEL void fire(Target& last_shot, Commands commands) {
  const Entity shot = commands.spawn(Shield{1});
  commands.destroy(last_shot.entity);
  last_shot.entity = shot;
}

THRONG_KERNEL void emit(Commands commands, Random random, Param<int> count) {
  for (int i = 0; i < count; ++i) {
    const uint bits = random.bits();
    commands.spawn(Health{i}, Dice{bits});
  }
}

THRONG_KERNEL void survey(const Health& health, Sum<Census> sum, Min<Least> least, Max<Most> most) {
  const float weight = float(health.points) * 0.5f;
  sum.add(Census{1u, health.points, weight});
  least.add(Least{uint(health.points), health.points, weight});
  most.add(Most{uint(health.points), health.points, weight});
}

THRONG_KERNEL void weigh(const Dice& dice, Sum<Census> sum) { sum.add(Census{1u, 0, dice.point.x}); }

THRONG_KERNEL void feed_back(Resource<Census> census, Sum<Census> sum) { sum.add(census.get()); }

THRONG_KERNEL void share_out(Depth& depth, Resource<Census> census) { depth.total = census->points; }

THRONG_KERNEL void sort_out(const Health& health, Histogram<FewBins> few, Histogram<ManyBins> many) {
  few.add(uint(health.points) % 7u);
  many.add(uint(health.points), 3u);
}

}  // namespace game
