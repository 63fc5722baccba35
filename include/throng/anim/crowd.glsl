// What culling and drawing shaders may ask of a crowd. It works in any stage.
//
//   layout(push_constant, scalar) uniform Push { ThrongRigView rig; uint part; };
//   ...
//   if (throng_is_posed(rig, row)) ... throng_bounds(rig, row) ...
//   const ThrongVertex vertex = throng_vertex(rig, row, part, gl_VertexIndex);
#ifndef THRONG_ANIM_CROWD_GLSL
#define THRONG_ANIM_CROWD_GLSL

#include "throng/anim/detail/deform.glsl"

// Whether a character lives in `row`, which may be any number, and has been posed. The calls below need both.
bool throng_is_posed(ThrongRigView rig, uint row) {
  return row < rig.rows && throng_detail_lives(rig.characters, row) &&
         throng_detail_words(throng_detail_character(rig.characters, row), throng_detail_birth_quad).x != rig.epoch;
}

mat4x3 throng_placement(ThrongRigView rig, uint row) { return transpose(throng_detail_placement(rig, row)); }

// The centre and radius, in world space, of a sphere that holds the character in any pose.
vec4 throng_bounds(ThrongRigView rig, uint row) {
  const mat4x3 placement = throng_placement(rig, row);
  const vec4 sphere = throng_detail_quad(rig.meshes, 0u);
  // The largest row sum of the axes' dot products bounds the squared stretch, and equals it when there is no shear.
  const mat3 products = transpose(mat3(placement)) * mat3(placement);
  const vec3 sums = abs(products[0]) + abs(products[1]) + abs(products[2]);
  return vec4(placement * vec4(sphere.xyz, 1.0), sphere.w * sqrt(max(sums.x, max(sums.y, sums.z))));
}

// A vertex, morphed, skinned and placed: `position` and `normal`, in world space. `part` is an index into `Rig::parts`,
// and `vertex` one into that primitive. If either is out of range, the result is zero.
ThrongVertex throng_vertex(ThrongRigView rig, uint row, uint part, uint vertex) {
  if (part >= rig.part_count || vertex >= throng_detail_part(rig, part).vertex_count) {
    return ThrongVertex(vec3(0.0), vec3(0.0));
  }
  return throng_detail_deform(rig, throng_detail_rest_vertex(rig, part, vertex), throng_detail_pose(rig, row),
                              throng_detail_placement(rig, row));
}

// What a `Skinner` made of a vertex of the character at `index` in its list. `vertex` counts through all parts: add
// `Part::first_vertex`. If either is out of range, the result is zero.
ThrongVertex throng_skinned_vertex(ThrongSkinnedView skinned, uint index, uint vertex) {
  if (index >= skinned.count || vertex >= skinned.vertex_count) return ThrongVertex(vec3(0.0), vec3(0.0));
  const uvec2 row = throng_detail_skinned_row(skinned, index);
  const vec4 head = throng_detail_quad(row, vertex);
  const vec2 tail = uintBitsToFloat(throng_detail_pair(row, 2u * skinned.vertex_count + vertex));
  return ThrongVertex(head.xyz, vec3(head.w, tail));
}

#endif
