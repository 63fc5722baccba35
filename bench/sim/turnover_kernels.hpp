#pragma once

#include "throng/kernel/kernel.hpp"

namespace throng::bench::turnover {

using namespace throng::kernel;

struct Agent {
  vec3 position;
  vec2 velocity;
  uint seed;
};
THRONG_FIELDS(Agent, position, velocity, seed);

/// A bijection.
inline uint next_seed(uint seed) {
  seed = (seed ^ seed >> 16) * 0x7feb352du;
  seed = (seed ^ seed >> 15) * 0x846ca68bu;
  return seed ^ seed >> 16;
}

/// An agent moves, and if its seed falls below the threshold, it dies and leaves an heir.
THRONG_KERNEL void live(Entity self, Agent& agent, Commands commands, Param<uint> threshold) {
  agent.position += vec3(agent.velocity, 1) * 0.01f;
  agent.seed = next_seed(agent.seed);
  if (agent.seed >= threshold) return;
  commands.spawn(Agent{agent.position, -agent.velocity, ~agent.seed});
  commands.destroy(self);
}

}  // namespace throng::bench::turnover
