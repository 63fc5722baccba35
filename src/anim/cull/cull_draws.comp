// Fills in the total and each draw's range of instances from the levels' counts.
#version 460

#include "throng/gpu/gpu.glsl"

layout(local_size_x = 128) in;

layout(push_constant, scalar) uniform Push {
  ThrongWords counts;
  ThrongWords draws;  // Five words each.
  ThrongWords draw_levels;
  uint draw_count;
  uint level_count;
};

uint first_of(uint level) {
  uint first = 0u;
  for (uint other = 0u; other < level; ++other) first += counts.at[other];
  return first;
}

void main() {
  const uint index = throng_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  if (index == 0u) counts.at[level_count] = first_of(level_count);
  if (index < draw_count) {
    draws.at[5u * index + 1u] = counts.at[draw_levels.at[index]];
    draws.at[5u * index + 4u] = first_of(draw_levels.at[index]);
  }
}
