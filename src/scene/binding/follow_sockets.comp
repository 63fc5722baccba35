#version 460
// Moves each socket of a skinned mesh to the joint that stands in for its node.
// Columns: Socket, Parent and SceneSocketMatrix.
#include "scene/passes/chunk_pass.glsl"

layout(push_constant, scalar) uniform Push {
  ThrongWork work;
  Values transforms;
  uvec2 joints;  // Entities.
  uvec2 ranges;  // By a mesh's entity index, its first joint and the number of its joints.
  uint range_count;
};

void main() {
  if (!find_row(work, 3u)) return;
  const uvec2 mesh = tg_pair_at(cell(1u, 8u), 0u);
  const uint node = tg_word_at(cell(0u, 4u), 0u);
  if (mesh.y == 0u || mesh.x >= range_count) return;
  const uvec2 range = tg_pair_at(ranges, mesh.x);
  if (node >= range.y) return;
  const uvec2 joint = value_of(transforms, tg_pair_at(joints, range.x + node), matrix_bytes);
  if (throng_is_null(joint)) return;
  // A valid address either way: see mirror.glsl.
  const uvec2 at = value_of(transforms, mesh, matrix_bytes);
  mat4x3 placement = MatrixAt(throng_is_null(at) ? joint : at).value;
  if (throng_is_null(at)) placement = mat4x3(1.0);
  const mat4x3 matrix = relative_to(placement, MatrixAt(joint).value);
  if (tg_is_finite(transpose(matrix))) MatrixAt(cell(2u, matrix_bytes)).value = matrix;
}
