// How a skinner's vertices lie in memory, and the checks of a shader's parts and vertices. Only what
// throng/anim/crowd.glsl offers is promised to stay.
#ifndef THRONG_ANIM_DEFORM_GLSL
#define THRONG_ANIM_DEFORM_GLSL

#include "throng/anim/detail/checks.glsl"
#include "throng/anim/detail/rig.glsl"
#include "throng/anim/detail/sampling/vertex.glsl"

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

TgMeshes tg_meshes(uvec2 record) {
  const uvec4 words = tg_words_at(record, tg_rig_meshes_quad);
  return TgMeshes(words.xy, words.z, words.w);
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

#endif
