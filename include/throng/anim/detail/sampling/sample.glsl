// From a cursor to the values of one node, or of one group.
//
// A track is a word: the index of a quad, above these flags. With none of them, that quad of the clip is a constant.
const uint tg_track_at_rest = 1u;       // It is a constant in the skeleton instead.
const uint tg_track_in_frames = 2u;     // It is the value in the first frame.
const uint tg_track_interpolated = 4u;  // With `track_in_frames`: it does not step.
const uint tg_track_own_curve = 8u;     // It is a curve.
const uint tg_track_flag_bits = 4u;

// A skeleton is a blob that begins with four planes of one quad a slot, and then a quad for each group at rest. A group
// is four of one node's morph weights; two more follow those, for the translation and the rotation of root motion. Then
// come the masks, each a float for every slot and every group of morph weights.
const uint tg_plane_slots = 0u;  // Two words of ancestors, these flags, and stores: see tiling.hpp.
const uint tg_plane_translations = 1u;
const uint tg_plane_rotations = 2u;
const uint tg_plane_scales = 3u;
const uint tg_plane_morph_weights = 4u;
const uint tg_slot_used = 1u;
const uint tg_slot_is_matrix = 2u;     // Its three quads at rest are the rows of a matrix that never changes.
const uint tg_slot_parent_shift = 2u;  // Above the flags is one more than its parent's slot.
// A long chain is worked out in stretches, a dispatch each, since some drivers cut an invocation's loops short. Above a
// slot's stores is one more than the slot of its ancestor that is a stretch away.
const uint tg_stretch_nodes = 256u;
const uint tg_slot_stretch_shift = 10u;
const uint tg_motion_groups = 2u;

struct TgSkeleton {
  TgBlob blob;
  uint slots;
  uint morph_groups;
};

TG_SHARED uvec4 tg_slot_record(TgSkeleton skeleton, uint slot) {
  return tg_words_at(skeleton.blob, tg_plane_slots * skeleton.slots + slot);
}

TG_SHARED vec4 tg_rest_quad(TgSkeleton skeleton, uint plane, uint index) {
  return tg_quad_at(skeleton.blob, plane * skeleton.slots + index);
}

// The keys around a track's current time.
struct TgSegment {
  TgBlob blob;
  uint first;
  uint stride;  // To the next key or control point; zero when the first is all there is to it.
  float fraction;
  bool cubic;
};

TG_SHARED TgSegment tg_find_segment(TgSkeleton skeleton, TgCursor cursor, uint track) {
  const uint quad = track >> tg_track_flag_bits;
  if (tg_own_curves && (track & tg_track_own_curve) != 0u) {
    const uvec4 curve = tg_words_at(cursor.clip, quad);
    const TgKey key = tg_find_key(cursor, curve);
    const bool cubic = curve.w == tg_curve_cubic;
    return TgSegment(cursor.clip, curve.y + (cubic ? 3u * key.index : key.index),
                     curve.w != tg_curve_step && key.fraction > 0.0f ? 1u : 0u, key.fraction, cubic);
  }
  // Constants and frames share one path without branches, so a clip's mixture of them costs nothing.
  return TgSegment((track & tg_track_at_rest) != 0u ? skeleton.blob : cursor.clip,
                   quad + ((track & tg_track_in_frames) != 0u ? cursor.frame : 0u),
                   (track & tg_track_interpolated) != 0u ? cursor.frame_step : 0u, cursor.fraction, false);
}

TG_SHARED vec4 tg_point_of(TgSegment segment, uint point) {
  return tg_quad_at(segment.blob, segment.first + point * segment.stride);
}

TG_SHARED vec4 tg_sample_segment(TgSegment segment, bool rotation) {
  const vec4 from = tg_point_of(segment, 0u);
  const vec4 to = tg_point_of(segment, 1u);
  if (tg_own_curves && segment.cubic) {
    const vec4 value = tg_bezier_keys(from, to, tg_point_of(segment, 2u), tg_point_of(segment, 3u), segment.fraction);
    return rotation ? tg_unit_rotation(value) : value;
  }
  return rotation ? tg_slerp_keys(from, to, segment.fraction) : tg_lerp_keys(from, to, segment.fraction);
}

TG_SHARED ThrongTransform tg_sample_slot(TgSkeleton skeleton, TgCursor cursor, uint slot) {
  const uvec4 tracks = tg_words_at(cursor.clip, tg_clip_tracks_quad + slot);
  const TgSegment translation = tg_find_segment(skeleton, cursor, tracks.x);
  const TgSegment rotation = tg_find_segment(skeleton, cursor, tracks.y);
  const TgSegment scale = tg_find_segment(skeleton, cursor, tracks.z);
  return ThrongTransform(vec3(tg_sample_segment(translation, false)), tg_sample_segment(rotation, true),
                         vec3(tg_sample_segment(scale, false)));
}

TG_SHARED vec4 tg_sample_group(TgSkeleton skeleton, TgCursor cursor, uint group, bool rotation) {
  const uint track = tg_words_at(cursor.clip, tg_clip_tracks_quad + skeleton.slots + group).x;
  return tg_sample_segment(tg_find_segment(skeleton, cursor, track), rotation);
}

TG_SHARED mat3x4 tg_rest_quads(TgSkeleton skeleton, uint slot) {
  return mat3x4(tg_rest_quad(skeleton, tg_plane_translations, slot), tg_rest_quad(skeleton, tg_plane_rotations, slot),
                tg_rest_quad(skeleton, tg_plane_scales, slot));
}

// What a layer's mask gives a slot; groups count on from the slots.
TG_SHARED float tg_mask_weight(TgSkeleton skeleton, uint control, uint index) {
  const uint mask = (control & tg_mask_bits) >> tg_mask_shift;
  if (mask == 0u) return 1.0f;
  const uint first = 4u * (tg_plane_morph_weights * skeleton.slots + skeleton.morph_groups + tg_motion_groups);
  return uintBitsToFloat(
      tg_word_at(skeleton.blob, first + (mask - 1u) * (skeleton.slots + skeleton.morph_groups) + index));
}
