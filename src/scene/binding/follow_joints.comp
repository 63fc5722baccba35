#version 460
// A workgroup for each mesh, which replaces its posed nodes with its skin's joints.
#include "scene/passes/chunk_pass.glsl"

layout(push_constant, scalar) uniform Push {
  ThrongCrowdView crowd;
  Values transforms;
  uvec2 joints;  // Entities.
  uvec2 meshes;  // For each a character, its first joint and the number of its joints.
  uint mesh_count;
  uint only_watch;
};

void main() {
  if (throng_group() >= mesh_count) return;
  const uint record = 6u * throng_group();
  const ThrongCharacter character = character_in(meshes, record);
  const uint first = tg_word_at(meshes, record + 4u);
  const uint count = tg_word_at(meshes, record + 5u);
  if (!throng_contains(crowd, character)) return;
  if (only_watch != 0u) {
    if (gl_LocalInvocationID.x == 0u) throng_watch(crowd, character);
    return;
  }

  // A pose is kept before placement.
  const mat4x3 placement = throng_placement(crowd, character);
  // Scaled to nothing, it shows nothing of its pose.
  if (!tg_is_finite(mat3x4(inverse(mat3(placement))))) return;
  for (uint node = gl_LocalInvocationID.x; node < count; node += gl_WorkGroupSize.x) {
    const uvec2 at = value_of(transforms, tg_pair_at(joints, first + node), matrix_bytes);
    if (throng_is_null(at)) continue;
    throng_override_node(crowd, character, node, relative_to(placement, MatrixAt(at).value));
  }
}
