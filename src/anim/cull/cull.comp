// Gives each row its level of detail, by which the rows are then sorted, and counts the characters of each level. A row
// that is empty or out of view gets the level after the last.
#version 460

#include "throng/anim/crowd.glsl"

layout(local_size_x = 128) in;

const uint max_levels = 16u;

layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Job {
  vec4 planes[6];  // With unit normals that point inwards.
  vec3 eye;
  vec3 body_centre;
  float body_radius;  // Not the w of a vec4: lavapipe 22.3 misreads a lone component here.
  float distances[max_levels];
  uint intervals[max_levels];
};

layout(push_constant, scalar) uniform Push {
  ThrongRigView rig;
  Job job;
  ThrongWords rows;
  ThrongWords row_levels;
  ThrongWords counts;
  uint level_count;
  uint posed_bounds;
  uint marking;
};

// Longer than the job's arrays, since glslang 12 would otherwise give this their type, and so a stride that shared
// memory may not have.
shared uint group_counts[max_levels + 1u];

bool is_visible(uint row) {
  // A box with rounded corners, which is either all corners or has none.
  vec4 sphere = throng_bounds(rig, row);
  vec3 half_size = vec3(0.0);
  if (posed_bounds != 0u) {
    const ThrongBox box = throng_posed_bounds(rig, row);
    if (box.low.x <= box.high.x) {
      sphere = vec4(0.5 * (box.low + box.high), 0.0);
      half_size = 0.5 * (box.high - box.low);
    }
  }
  float least = 0.0;
  for (uint index = 0u; index < 6u; ++index) {
    const vec4 plane = job.planes[index];
    least = min(least, dot(plane, vec4(sphere.xyz, 1.0)) + dot(abs(plane.xyz), half_size));
  }
  return least >= -sphere.w;
}

uint level_of(uint row) {
  const mat4x3 placement = throng_placement(rig, row);
  const float scale = max(length(placement[0]), max(length(placement[1]), length(placement[2])));
  const float away = distance(job.eye, placement * vec4(job.body_centre, 1.0)) / scale - job.body_radius;
  uint level = 0u;
  for (uint coarser = 1u; coarser < level_count; ++coarser) level += uint(away > job.distances[coarser]);
  return level;
}

// Joins what this view needs of the character's pose with what earlier views of the frame do.
void mark(uint row, bool seen, uint interval) {
  const uvec2 character = tg_character(rig.record, row);
  TgStatus status = tg_status(character);
  uint kept = status.flags & (tg_seen - 1u | tg_watched);
  if (status.culled_frame == rig.frame) {
    kept |= status.flags & tg_seen_before;
    seen = seen || (status.flags & tg_seen) != 0u;
    interval = min(interval, status.flags >> tg_interval_shift);
  } else if (status.culled_frame + 1u == rig.frame && (status.flags & tg_seen) != 0u) {
    kept |= tg_seen_before;
  }
  status.flags = kept | (seen ? tg_seen : 0u) | interval << tg_interval_shift;
  status.culled_frame = rig.frame;
  tg_store_status(character, status);
}

void main() {
  const uint invocation = gl_LocalInvocationIndex;
  const uint index = throng_group() * gl_WorkGroupSize.x + invocation;
  if (invocation < max_levels) group_counts[invocation] = 0u;
  barrier();

  uint level = level_count;
  if (tg_lives_in(rig, index)) {
    const bool seen = is_visible(index);
    const uint by_distance = level_of(index);
    if (marking != 0u) mark(index, seen, job.intervals[by_distance]);
    if (seen) {
      level = by_distance;
      atomicAdd(group_counts[level], 1u);
    }
  }
  if (index < rig.rows) {
    rows.at[index] = index;
    row_levels.at[index] = level;
  }
  barrier();

  if (invocation < level_count && group_counts[invocation] != 0u) {
    atomicAdd(counts.at[invocation], group_counts[invocation]);
  }
}
