#version 460
// A counting sort of the visible characters by level of detail: one dispatch counts them, and a second places them in
// the list and fills in the draws. Near characters so come first, and hide the others before those are shaded.

#include "throng/anim/crowd.glsl"

layout(local_size_x = 128) in;

const uint max_levels = 12u;
const uint hidden = max_levels;

layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Job {
  vec4 planes[6];
  vec3 eye;
  vec3 rest_centre;
  float rest_radius;                  // Not the w of a vec4: lavapipe 22.3 misreads a lone component here.
  float level_distances[max_levels];  // From where each level serves, at a scale of one. They never fall.
  uint counted[max_levels];
  uint placed[max_levels];
};

struct Draw {
  uint index_count;
  uint instance_count;
  uint first_index;
  int vertex_offset;
  uint first_instance;
  uint level;
};

layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Draws { Draw at[]; };

layout(push_constant, scalar) uniform Push {
  ThrongRigView rig;
  Job job;
  Draws draws;
  ThrongWords rows;
  uint draw_count;
  uint placing;
};

uint level_of(uint row) {
  const vec4 bounds = throng_bounds(rig, row);
  float nearest_plane = 0.0;
  for (uint plane = 0u; plane < 6u; ++plane)
    nearest_plane = min(nearest_plane, dot(job.planes[plane], vec4(bounds.xyz, 1.0)));
  const mat4x3 placement = throng_placement(rig, row);
  const float scale = max(length(placement[0]), max(length(placement[1]), length(placement[2])));
  const float away = distance(job.eye, placement * vec4(job.rest_centre, 1.0)) / scale - job.rest_radius;
  uint level = 0u;
  for (uint coarser = 1u; coarser < max_levels; ++coarser) level += uint(away > job.level_distances[coarser]);
  return nearest_plane < -bounds.w ? hidden : level;
}

uint first_of(uint level) {
  uint first = 0u;
  for (uint other = 0u; other < max_levels; ++other) first += job.counted[other] * uint(other < level);
  return first;
}

void main() {
  const uint index = throng_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  const uint level = throng_is_posed(rig, index) ? level_of(index) : hidden;
  if (placing == 0u) {
    if (level != hidden) atomicAdd(job.counted[level], 1u);
    return;
  }
  if (level != hidden) rows.at[first_of(level) + atomicAdd(job.placed[level], 1u)] = index;
  if (index < draw_count) {
    draws.at[index].instance_count = job.counted[draws.at[index].level];
    draws.at[index].first_instance = first_of(draws.at[index].level);
  }
}
