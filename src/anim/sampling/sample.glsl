// From a character's cursors to one node's local matrix, or to four morph weights.
//
// The includer supplies `own_curves`, which may be false if no clip has any, and a type `Mix` with `count` cursors,
// reached through `cursor_of`, and a `rest_weight`.
//
// A track is a word: the index of a quad, above these flags. With none of them, that quad of the clip is a constant.
const uint track_at_rest = 1u;       // It is a constant in the skeleton instead.
const uint track_in_frames = 2u;     // It is the value in the first frame.
const uint track_interpolated = 4u;  // With `track_in_frames`: it does not step.
const uint track_own_curve = 8u;     // It is a curve.
const uint track_flag_bits = 4u;

// A skeleton is a blob that begins with four planes of one quad a slot, and then the morph weights at rest.
const uint plane_slots = 0u;  // Two words of ancestors, these flags, and stores: see tiling.hpp.
const uint plane_translations = 1u;
const uint plane_rotations = 2u;
const uint plane_scales = 3u;
const uint plane_morph_weights = 4u;
const uint slot_used = 1u;
const uint slot_is_matrix = 2u;  // Its three quads at rest are the rows of a matrix that never changes.

struct Skeleton {
  Blob blob;
  uint slots;
};

SHARED vec4 quad_at(Blob blob, uint index) { return uintBitsToFloat(words_at(blob, index)); }

SHARED uvec4 slot_record(Skeleton skeleton, uint slot) {
  return words_at(skeleton.blob, plane_slots * skeleton.slots + slot);
}

SHARED vec4 rest_quad(Skeleton skeleton, uint plane, uint index) {
  return quad_at(skeleton.blob, plane * skeleton.slots + index);
}

// The keys around a track's current time.
struct Segment {
  Blob blob;
  uint first;
  uint stride;  // To the next key or control point; zero when the first is all there is to it.
  float fraction;
  bool cubic;
};

SHARED Segment find_segment(Skeleton skeleton, Cursor cursor, uint track) {
  const uint quad = track >> track_flag_bits;
  if (own_curves && (track & track_own_curve) != 0u) {
    const uvec4 curve = words_at(cursor.clip, quad);
    const Key key = find_key(cursor, curve);
    const bool cubic = curve.w == curve_cubic;
    return Segment(cursor.clip, curve.y + (cubic ? 3u * key.index : key.index),
                   curve.w != curve_step && key.fraction > 0.0f ? 1u : 0u, key.fraction, cubic);
  }
  // Constants and frames share one path without branches, so a clip's mixture of them costs nothing.
  return Segment((track & track_at_rest) != 0u ? skeleton.blob : cursor.clip,
                 quad + ((track & track_in_frames) != 0u ? cursor.frame : 0u),
                 (track & track_interpolated) != 0u ? cursor.frame_step : 0u, cursor.fraction, false);
}

SHARED vec4 point_of(Segment segment, uint point) {
  return quad_at(segment.blob, segment.first + point * segment.stride);
}

SHARED vec4 sample_segment(Segment segment, bool rotation) {
  const vec4 from = point_of(segment, 0u);
  const vec4 to = point_of(segment, 1u);
  if (own_curves && segment.cubic) {
    const vec4 value = bezier_keys(from, to, point_of(segment, 2u), point_of(segment, 3u), segment.fraction);
    return rotation ? unit_rotation(value) : value;
  }
  return rotation ? slerp_keys(from, to, segment.fraction) : lerp_keys(from, to, segment.fraction);
}

SHARED Local sample_slot(Skeleton skeleton, Cursor cursor, uint slot) {
  const uvec4 tracks = words_at(cursor.clip, clip_tracks_quad + slot);
  const Segment translation = find_segment(skeleton, cursor, tracks.x);
  const Segment rotation = find_segment(skeleton, cursor, tracks.y);
  const Segment scale = find_segment(skeleton, cursor, tracks.z);
  return Local(vec3(sample_segment(translation, false)), sample_segment(rotation, true),
               vec3(sample_segment(scale, false)));
}

SHARED mat3x4 local_matrix(Skeleton skeleton, Mix layers, uint slot, uvec4 record) {
  Local sum = {vec3(0.0f), vec4(0.0f), vec3(0.0f)};
  for (uint layer = 0u; layer < layers.count; ++layer) {
    const Cursor cursor = cursor_of(layers, layer);
    sum = add_share(sum, sample_slot(skeleton, cursor, slot), cursor.weight);
  }
  const bool is_matrix = (record.z & slot_is_matrix) != 0u;
  if (layers.rest_weight > 0.0f || is_matrix) {
    const mat3x4 rest = mat3x4(rest_quad(skeleton, plane_translations, slot),
                               rest_quad(skeleton, plane_rotations, slot), rest_quad(skeleton, plane_scales, slot));
    if (is_matrix) return rest;
    sum = add_share(sum, Local(vec3(rest[0]), rest[1], vec3(rest[2])), layers.rest_weight);
  }
  return affine_of(sum);
}

// A group is four of one node's weights.
SHARED vec4 morph_weights(Skeleton skeleton, Mix layers, uint group) {
  vec4 sum = rest_quad(skeleton, plane_morph_weights, group) * layers.rest_weight;
  for (uint layer = 0u; layer < layers.count; ++layer) {
    const Cursor cursor = cursor_of(layers, layer);
    const uint track = words_at(cursor.clip, clip_tracks_quad + skeleton.slots + group).x;
    sum += sample_segment(find_segment(skeleton, cursor, track), false) * cursor.weight;
  }
  return sum;
}
