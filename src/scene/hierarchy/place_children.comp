#version 460
// One depth of `place_plain_children`. Its rows are scattered, so what counts is the number of accesses: values move in
// the widest pieces that their alignment allows, and most parents' places are known beforehand.
// Columns: WorldTransform, LocalTransform and Parent.
#include "scene/passes/chunk_pass.glsl"

layout(push_constant, scalar) uniform Push {
  ThrongWork work;
  Values transforms;
  uvec2 parent_places;  // By ordinal. Zero where the parent must be looked up.
};

mat3x4 load_rows(uvec2 at) {
  const vec4 a = uintBitsToFloat(TgQuads(at).at[0]);
  const vec4 b = uintBitsToFloat(TgQuads(at).at[1]);
  const vec4 c = uintBitsToFloat(TgQuads(at).at[2]);
  return transpose(mat4x3(a.xyz, vec3(a.w, b.xy), vec3(b.zw, c.x), c.yzw));
}

void store_rows(uvec2 at, mat3x4 rows) {
  const mat4x3 m = transpose(rows);
  tg_store_rows(at, 0u, 1u, mat3x4(vec4(m[0], m[1].x), vec4(m[1].yz, m[2].xy), vec4(m[2].z, m[3])));
}

ThrongTransform load_local(uvec2 at) {
  const vec4 a = uintBitsToFloat(uvec4(tg_pair_at(at, 0u), tg_pair_at(at, 1u)));
  const vec4 b = uintBitsToFloat(uvec4(tg_pair_at(at, 2u), tg_pair_at(at, 3u)));
  const vec2 c = uintBitsToFloat(tg_pair_at(at, 4u));
  return ThrongTransform(a.xyz, vec4(a.w, b.xyz), vec3(b.w, c));
}

void main() {
  if (!find_row(work, 3u)) return;
  const uint place = tg_word_at(parent_places, throng_ordinal);
  const ThrongTransform local = load_local(cell(1u, 40u));
  uvec2 parent = throng_value_at(transforms.pages, place, matrix_bytes);
  if (place == 0u) parent = value_of(transforms, tg_pair_at(cell(2u, 8u), 0u), matrix_bytes);
  // A valid address either way: see mirror.glsl.
  const uvec2 own = cell(0u, matrix_bytes);
  mat3x4 above = load_rows(throng_is_null(parent) ? own : parent);
  if (throng_is_null(parent)) above = mat3x4(1.0);
  store_rows(own, tg_compose(above, tg_affine_of(local)));
}
