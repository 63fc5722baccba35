// How poses and vertices lie in memory. Only what throng/anim/crowd.glsl offers is promised to stay.
#ifndef THRONG_ANIM_DEFORM_GLSL
#define THRONG_ANIM_DEFORM_GLSL

#include "throng/anim/detail/checks.glsl"
#include "throng/anim/detail/rig.glsl"

// A character's row of vertices is planes of one quad a vertex: its position and its normal's x; its tangent and its
// previous position, if those are kept; and then its normal, as a quad or as a pair that holds the rest of it.
struct ThrongSkinnedView {
  uint count;
  uint vertex_count;
  uvec2 rows;
  uint format;  // These flags, above a byte for the page shift.
  uint row_bytes;
};
const uint tg_keeps_tangents = 0x100u;
const uint tg_keeps_previous = 0x200u;
const uint tg_keeps_whole_normals = 0x400u;

uint tg_previous_plane(uint format) { return (format & tg_keeps_tangents) != 0u ? 2u : 1u; }
uint tg_normal_plane(uint format) { return tg_previous_plane(format) + ((format & tg_keeps_previous) != 0u ? 1u : 0u); }

uvec2 tg_skinned_row(ThrongSkinnedView skinned, uint index) {
  return throng_resident_row(skinned.rows, index, skinned.format & 0xffu, skinned.row_bytes);
}

// The owner's words of `rows` are the address of the skinner's fault source, whose sites are these.
const uint tg_skinned_site_index = 0u;
const uint tg_skinned_site_vertex = 1u;

// If not, that is reported.
bool tg_has_skinned_vertex(ThrongSkinnedView skinned, uint index, uint vertex) {
  if (index < skinned.count && vertex < skinned.vertex_count) return true;
#ifndef THRONG_ANIM_NO_REPORTS
  if (throng_is_null(skinned.rows)) return false;  // The view is of no skinner.
  throng_report_fault(uvec2(ThrongRoot(skinned.rows).owner[0], ThrongRoot(skinned.rows).owner[1]),
                      index < skinned.count ? tg_skinned_site_vertex : tg_skinned_site_index,
                      uvec4(index, skinned.count, vertex, skinned.vertex_count));
#endif
  return false;
}

struct ThrongVertex {
  vec3 position;
  vec3 normal;  // Of unit length, or zero if the primitive has none.
};

// A rig's meshes are its bounding sphere, three quads for each part, the centre and half size of the vertices that each
// matrix moves, and then planes of one quad a vertex. A part's planes hold positions, normals and the four heaviest
// weights, whose 16-bit joints are in the spare words of the first two; then joints and weights for each further four.
// Its morph planes hold positions and normals for each target, and its tangent planes the tangents and then each
// target's.
struct TgMeshes {
  uvec2 blob;
  uint matrix_count;
  uint part_count;
};

struct TgPart {
  uint first_vertex;
  uint vertex_count;
  uint planes;
  uint first_matrix;
  uint influence_sets;  // Zero when the first matrix alone moves it.
  uint morph_targets;
  uint morph_planes;
  uint first_morph_group;
  uint tangent_planes;  // Zero when it has none.
};

// All that is the same for every character.
struct TgRestVertex {
  TgPart part;
  uint index;
  ThrongVertex vertex;
  uvec2 joints;
  vec4 weights;
};

TgMeshes tg_meshes(uvec2 record) {
  const uvec4 words = tg_words_at(record, tg_rig_meshes_quad);
  return TgMeshes(words.xy, words.z, words.w);
}

TgPart tg_part(TgMeshes meshes, uint part) {
  const uvec4 a = tg_words_at(meshes.blob, 1u + 3u * part);
  const uvec4 b = tg_words_at(meshes.blob, 2u + 3u * part);
  return TgPart(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, tg_words_at(meshes.blob, 3u + 3u * part).x);
}

// Words of a part's three quads.
const uint tg_part_vertices = 1u;
const uint tg_part_targets = 5u;
const uint tg_part_joints = 9u;

// Whether there is such a part, and `index` is below the count in one of those words. If not, that is reported.
bool tg_part_has(ThrongRigView rig, uint row, uint part, uint word, uint index) {
  const TgMeshes meshes = tg_meshes(rig.record);
  const bool known = part < meshes.part_count;
  const uint quad = 1u + 3u * part + word / 4u;
  if (known && index < tg_words_at(meshes.blob, quad)[word % 4u]) return true;
#ifndef THRONG_ANIM_NO_REPORTS
  const uint count = tg_word_at(meshes.blob, known ? 4u * quad + word % 4u : 0u);
  const uint site = word == tg_part_vertices ? tg_site_vertex : word == tg_part_joints ? tg_site_joint : tg_site_target;
  throng_report_fault(tg_pair_at(rig.record, tg_rig_faults), known ? site : tg_site_part,
                      uvec4(row, tg_word_at(rig.record, 4u * tg_rig_handle_quad), known ? index : part,
                            known ? count : meshes.part_count));
#endif
  return false;
}

TgRestVertex tg_rest_vertex(TgMeshes meshes, uint part_index, uint index) {
  const TgPart part = tg_part(meshes, part_index);
  const uvec4 position = tg_words_at(meshes.blob, part.planes + index);
  const uvec4 normal = tg_words_at(meshes.blob, part.planes + part.vertex_count + index);
  uvec2 joints = uvec2(0u);
  vec4 weights = vec4(1.0, 0.0, 0.0, 0.0);
  if (part.influence_sets != 0u) {
    joints = uvec2(position.w, normal.w);
    weights = tg_quad_at(meshes.blob, part.planes + 2u * part.vertex_count + index);
  }
  const ThrongVertex vertex = ThrongVertex(uintBitsToFloat(position.xyz), uintBitsToFloat(normal.xyz));
  return TgRestVertex(part, index, vertex, joints, weights);
}

mat3x4 tg_influence(TgMeshes meshes, uvec2 pose, uint first, uvec2 joints, vec4 weights) {
  mat3x4 sum = weights.x * tg_rows_at(pose, first + (joints.x & 0xffffu), meshes.matrix_count);
  if (weights.y == 0.0) return sum;
  sum += weights.y * tg_rows_at(pose, first + (joints.x >> 16), meshes.matrix_count);
  if (weights.z == 0.0) return sum;
  return sum + weights.z * tg_rows_at(pose, first + (joints.y & 0xffffu), meshes.matrix_count) +
         weights.w * tg_rows_at(pose, first + (joints.y >> 16), meshes.matrix_count);
}

mat3x4 tg_skin_matrix(TgMeshes meshes, TgRestVertex rest, uvec2 pose) {
  const TgPart part = rest.part;
  mat3x4 skin = tg_influence(meshes, pose, part.first_matrix, rest.joints, rest.weights);
  if (part.influence_sets < 2u) return skin;
  // The test comes last. Lavapipe from 25.2 makes the loads that follow a loop's exit, and these would give wild
  // joints.
  uint set = 1u;
  do {
    const uint quad = part.planes + (1u + 2u * set) * part.vertex_count + rest.index;
    skin += tg_influence(meshes, pose, part.first_matrix, tg_words_at(meshes.blob, quad).xy,
                         tg_quad_at(meshes.blob, quad + part.vertex_count));
  } while (++set < part.influence_sets);
  return skin;
}

float tg_posed_morph_weight(TgMeshes meshes, TgPart part, uvec2 pose, uint target) {
  return uintBitsToFloat(tg_word_at(pose, 4u * (3u * meshes.matrix_count + part.first_morph_group) + target));
}

ThrongVertex tg_morph(TgMeshes meshes, TgRestVertex rest, uvec2 pose) {
  ThrongVertex vertex = rest.vertex;
  for (uint target = 0u; target < rest.part.morph_targets; ++target) {
    const float weight = tg_posed_morph_weight(meshes, rest.part, pose, target);
    if (weight == 0.0) continue;
    const uint quad = rest.part.morph_planes + 2u * target * rest.part.vertex_count + rest.index;
    vertex.position += weight * tg_quad_at(meshes.blob, quad).xyz;
    vertex.normal += weight * tg_quad_at(meshes.blob, quad + rest.part.vertex_count).xyz;
  }
  return vertex;
}

float tg_inverse_length(vec3 direction) {
  const float square = dot(direction, direction);
  return square > 1e-36 ? inversesqrt(square) : 0.0;
}

// By the inverse transpose, found from cofactors so that a flattened shape has normals too.
vec3 tg_transform_normal(mat3 rows, vec3 normal) {
  const mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
  const vec3 direction = normal * cofactors;
  const float scale = tg_inverse_length(direction);
  return direction * (dot(rows[0], cofactors[0]) < 0.0 ? -scale : scale);
}

// These two give zeros for a character that has no pose.
ThrongVertex tg_deform(TgMeshes meshes, TgRestVertex rest, TgPlacedPose placed) {
  if (throng_is_null(placed.pose)) return ThrongVertex(vec3(0.0), vec3(0.0));
  const mat3x4 skin = tg_skin_matrix(meshes, rest, placed.pose);
  const ThrongVertex vertex = tg_morph(meshes, rest, placed.pose);
  return ThrongVertex(vec4(vec4(vertex.position, 1.0) * skin, 1.0) * placed.placement,
                      tg_transform_normal(mat3(skin) * mat3(placed.placement), vertex.normal));
}

vec4 tg_deform_tangent(TgMeshes meshes, TgRestVertex rest, TgPlacedPose placed) {
  const TgPart part = rest.part;
  if (throng_is_null(placed.pose) || part.tangent_planes == 0u) return vec4(0.0);
  vec4 tangent = tg_quad_at(meshes.blob, part.tangent_planes + rest.index);
  for (uint target = 0u; target < part.morph_targets; ++target) {
    const float weight = tg_posed_morph_weight(meshes, part, placed.pose, target);
    if (weight == 0.0) continue;
    tangent += weight * tg_quad_at(meshes.blob, part.tangent_planes + (1u + target) * part.vertex_count + rest.index);
  }
  const mat3 rows = mat3(tg_skin_matrix(meshes, rest, placed.pose)) * mat3(placed.placement);
  const vec3 direction = tangent.xyz * rows;
  return vec4(direction * tg_inverse_length(direction), determinant(rows) < 0.0 ? -tangent.w : tangent.w);
}

#endif
