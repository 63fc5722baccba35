// Morphs and skins the vertices of listed characters. An invocation keeps one vertex in registers while it goes through
// a batch of characters, so the mesh is read once a batch and nearly all traffic is the result.
#version 460

#include "throng/anim/detail/deform.glsl"

layout(local_size_x = 128) in;

const uint max_batch = 16u;

layout(push_constant, scalar) uniform Push {
  ThrongRigView rig;
  ThrongSkinnedView result;
  uvec2 list;  // Rows.
  uint batch;
  uint groups_a_batch;
}
push;

shared uvec4 addresses[max_batch];  // Of the pose and of the result.
shared mat3x4 placements[max_batch];

uint part_of(uint vertex) {
  uint low = 0u;
  for (uint high = push.rig.part_count; high - low > 1u;) {
    const uint middle = (low + high) / 2u;
    if (throng_detail_part(push.rig, middle).first_vertex <= vertex) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

void main() {
  const uint invocation = gl_LocalInvocationIndex;
  const uint first = throng_group() / push.groups_a_batch * push.batch;
  if (first >= push.result.count) return;
  const uint count = min(push.batch, push.result.count - first);
  if (invocation < count) {
    const uint row = throng_detail_word(push.list, first + invocation);
    addresses[invocation] =
        uvec4(throng_detail_pose(push.rig, row), throng_detail_skinned_row(push.result, first + invocation));
    placements[invocation] = throng_detail_placement(push.rig, row);
  }

  const uint index = throng_group() % push.groups_a_batch * gl_WorkGroupSize.x + invocation;
  const uint safe_index = min(index, push.result.vertex_count - 1u);
  const uint part = part_of(safe_index);
  const ThrongDetailRestVertex rest =
      throng_detail_rest_vertex(push.rig, part, safe_index - throng_detail_part(push.rig, part).first_vertex);
  barrier();
  if (index != safe_index) return;

  for (uint member = 0u; member < count; ++member) {
    const uvec4 address = addresses[member];
    const ThrongVertex vertex = throng_detail_deform(push.rig, rest, address.xy, placements[member]);
    ThrongDetailQuads(address.zw).at[index] = floatBitsToUint(vec4(vertex.position, vertex.normal.x));
    ThrongDetailPairs(address.zw).at[2u * push.result.vertex_count + index] = floatBitsToUint(vertex.normal.yz);
  }
}
