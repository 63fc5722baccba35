// How characters, poses and vertices lie in memory. Only what throng/anim/crowd.glsl offers is promised to stay.
#ifndef THRONG_ANIM_DEFORM_GLSL
#define THRONG_ANIM_DEFORM_GLSL

#include "throng/anim/detail/character.glsl"

struct ThrongRigView {
  uint rows;
  uint epoch;
  uvec2 characters;
  uvec2 poses;
  uvec2 meshes;
  uint pose_page_shift;
  uint pose_bytes;
  uint matrix_count;
  uint part_count;
};

// A character's row of vertices is a quad for each (its position and its normal's x), and then a pair for each.
struct ThrongSkinnedView {
  uint count;
  uint vertex_count;
  uvec2 rows;
  uint page_shift;
  uint row_bytes;
};

struct ThrongVertex {
  vec3 position;
  vec3 normal;  // Of unit length, or zero if the primitive has none.
};

// A rig's meshes are its bounding sphere, two quads for each part, and then planes of one quad a vertex. A part's
// planes hold positions, normals and the four heaviest weights, whose 16-bit joints are in the spare words of the first
// two; then joints and weights for each further four. Its morph planes hold positions and normals for each target.
struct ThrongDetailPart {
  uint first_vertex;
  uint vertex_count;
  uint planes;
  uint first_matrix;
  uint influence_sets;  // Zero when the first matrix alone moves it.
  uint morph_targets;
  uint morph_planes;
  uint first_morph_group;
};

// All that is the same for every character.
struct ThrongDetailRestVertex {
  ThrongDetailPart part;
  uint index;
  ThrongVertex vertex;
  uvec2 joints;
  vec4 weights;
};

ThrongDetailPart throng_detail_part(ThrongRigView rig, uint part) {
  const uvec4 a = throng_detail_words(rig.meshes, 1u + 2u * part);
  const uvec4 b = throng_detail_words(rig.meshes, 2u + 2u * part);
  return ThrongDetailPart(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

ThrongDetailRestVertex throng_detail_rest_vertex(ThrongRigView rig, uint part_index, uint index) {
  const ThrongDetailPart part = throng_detail_part(rig, part_index);
  const uvec4 position = throng_detail_words(rig.meshes, part.planes + index);
  const uvec4 normal = throng_detail_words(rig.meshes, part.planes + part.vertex_count + index);
  uvec2 joints = uvec2(0u);
  vec4 weights = vec4(1.0, 0.0, 0.0, 0.0);
  if (part.influence_sets != 0u) {
    joints = uvec2(position.w, normal.w);
    weights = throng_detail_quad(rig.meshes, part.planes + 2u * part.vertex_count + index);
  }
  const ThrongVertex vertex = ThrongVertex(uintBitsToFloat(position.xyz), uintBitsToFloat(normal.xyz));
  return ThrongDetailRestVertex(part, index, vertex, joints, weights);
}

uvec2 throng_detail_pose(ThrongRigView rig, uint row) {
  return throng_resident_row(rig.poses, row, rig.pose_page_shift, rig.pose_bytes);
}

uvec2 throng_detail_skinned_row(ThrongSkinnedView skinned, uint index) {
  return throng_resident_row(skinned.rows, index, skinned.page_shift, skinned.row_bytes);
}

mat3x4 throng_detail_placement(ThrongRigView rig, uint row) {
  return throng_detail_rows(throng_detail_character(rig.characters, row), throng_detail_placement_quad, 1u);
}

mat3x4 throng_detail_influence(ThrongRigView rig, uvec2 pose, uint first, uvec2 joints, vec4 weights) {
  mat3x4 sum = weights.x * throng_detail_rows(pose, first + (joints.x & 0xffffu), rig.matrix_count);
  if (weights.y == 0.0) return sum;
  sum += weights.y * throng_detail_rows(pose, first + (joints.x >> 16), rig.matrix_count);
  if (weights.z == 0.0) return sum;
  return sum + weights.z * throng_detail_rows(pose, first + (joints.y & 0xffffu), rig.matrix_count) +
         weights.w * throng_detail_rows(pose, first + (joints.y >> 16), rig.matrix_count);
}

ThrongVertex throng_detail_morph(ThrongRigView rig, ThrongDetailRestVertex rest, uvec2 pose) {
  ThrongVertex vertex = rest.vertex;
  const uint first_weight = 4u * (3u * rig.matrix_count + rest.part.first_morph_group);
  for (uint target = 0u; target < rest.part.morph_targets; ++target) {
    const float weight = uintBitsToFloat(throng_detail_word(pose, first_weight + target));
    if (weight == 0.0) continue;
    const uint quad = rest.part.morph_planes + 2u * target * rest.part.vertex_count + rest.index;
    vertex.position += weight * throng_detail_quad(rig.meshes, quad).xyz;
    vertex.normal += weight * throng_detail_quad(rig.meshes, quad + rest.part.vertex_count).xyz;
  }
  return vertex;
}

// By the inverse transpose, found from cofactors so that a flattened shape has normals too.
vec3 throng_detail_transform_normal(mat3 rows, vec3 normal) {
  const mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
  const vec3 direction = normal * cofactors;
  const float square = dot(direction, direction);
  const float scale = square > 1e-36 ? inversesqrt(square) : 0.0;
  return direction * (dot(rows[0], cofactors[0]) < 0.0 ? -scale : scale);
}

ThrongVertex throng_detail_deform(ThrongRigView rig, ThrongDetailRestVertex rest, uvec2 pose, mat3x4 placement) {
  const ThrongDetailPart part = rest.part;
  mat3x4 skin = throng_detail_influence(rig, pose, part.first_matrix, rest.joints, rest.weights);
  for (uint set = 1u; set < part.influence_sets; ++set) {
    const uint quad = part.planes + (1u + 2u * set) * part.vertex_count + rest.index;
    skin += throng_detail_influence(rig, pose, part.first_matrix, throng_detail_words(rig.meshes, quad).xy,
                                    throng_detail_quad(rig.meshes, quad + part.vertex_count));
  }
  const ThrongVertex vertex = throng_detail_morph(rig, rest, pose);
  return ThrongVertex(vec4(vec4(vertex.position, 1.0) * skin, 1.0) * placement,
                      throng_detail_transform_normal(mat3(skin) * mat3(placement), vertex.normal));
}

#endif
