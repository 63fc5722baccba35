// Counts each digit in each tile.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "kernel/grid/radix.glsl"

shared uint seen[digits];

void main() {
  const uint tile = throng_group();
  if (tile >= tile_count()) return;
  const uint thread = gl_LocalInvocationID.x;
  seen[thread] = 0u;
  barrier();
  for (uint turn = 0; turn < rounds; ++turn) {
    const uint index = tile * tile_pairs + turn * digits + thread;
    if (index < count) atomicAdd(seen[digit_of(from.at[index])], 1u);
  }
  barrier();
  counts.at[thread * tile_count() + tile] = seen[thread];
}
