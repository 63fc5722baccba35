#pragma once

// Kernels as a modeller would first write them.

#include "kernel/systems/components.hpp"

namespace game::habits {

using namespace throng::kernel;

THRONG_KERNEL void stagger(Depth& depth, Random random) { depth.total += random.below(2u) == 0u ? -1 : 1; }

THRONG_KERNEL void note_tick(Depth& depth, CurrentTick tick) { depth.total = int(tick.value + 1000u * tick.high); }

THRONG_KERNEL void leave(Entity self, Health& health, Commands commands, Events<Hit> gone) {
  health.points -= 1;
  if (health.points > 0) return;
  gone.send(Hit{self, health.points});
  commands.spawn(Shield{});
  commands.destroy(self);
}

THRONG_KERNEL void call_out(Entity self, Depth& depth, Events<Hit> calls) {
  depth.total += 1;
  calls.send(Hit{self, depth.total});
}

THRONG_KERNEL void burst(Health& health, Array<uint&> bursts, Histogram<FewBins> bins, Random random,
                         Commands commands) {
  bursts.atomic_add(0u, 1u);
  bins.add(1u);
  for (int i = 0; i < health.points; ++i) commands.spawn(Dice{random.bits()});
  health.points += 1;
}

THRONG_KERNEL void pass_down(Entity self, Depth& depth, Up<Parent, Depth> parent, Events<Hit> hits) {
  if (parent.has()) depth.total += parent.get().total;
  for (int i = 0; i < depth.total; ++i) hits.send(Hit{self, i});
}

THRONG_KERNEL void flood(Health& health, Events<Script> scripts) {
  for (int i = 0; i < health.points; ++i) scripts.send(Script{});
  health.points = 0;
}

THRONG_KERNEL void bear(Entity self, Target& child, Commands commands, Events<Hit> births) {
  commands.spawn(Frozen{});
  child.entity = commands.spawn(Depth{int(self.index)});
  births.send(Hit{child.entity, int(self.index)});
}

THRONG_KERNEL void hand_on(const Target& child, Hit& copy, Events<Parent> news) {
  copy.entity = child.entity;
  news.send(Parent{child.entity});
}

THRONG_KERNEL void charge(Depth& depth, Optional<Shield&> shield) {
  shield.get().charge += 1;
  depth.total = 1;
}

THRONG_KERNEL void ask_blindly(Depth& depth, Via<Parent, Health> parent) { depth.total = parent.get().points; }

THRONG_KERNEL void climb_blindly(Depth& depth, Up<Parent, Depth> parent) { depth.total = parent.get().total; }

THRONG_KERNEL void strike(const Target& target, Lookup<Health> health, Commands commands, Events<Hit> hits) {
  hits.send(Hit{target.entity, 1});
  commands.add(target.entity, Frozen{});
  commands.set(target.entity, Health{health.get(target.entity).points - 1});
}

THRONG_KERNEL int find_drag(Array<Flow> flow, int least) {
  for (uint i = 0u;; ++i) {
    if (flow.get(i).drag >= least) return int(i);
  }
}

THRONG_KERNEL void search(Depth& depth, Array<Flow> flow) { depth.total = find_drag(flow, depth.total); }

THRONG_KERNEL void peek(Lookup<Health> health, Array<Flow> flow, Param<Entity> who, Param<uint> where,
                        Sum<Census> sum) {
  const int points = health.has(who) ? health.get(who).points : -1;
  sum.add(Census{1u, where < flow.size() ? flow.get(where).drag : points, 0.0f});
}

}  // namespace game::habits
