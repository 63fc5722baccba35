// How a shader steers characters. Issue it with `Crowd::uses(Access::write)`.
//
// Each call does what the call of that name in throng/anim/crowd.hpp does. Where that would throw, it changes nothing
// and returns false: for a stale handle, for a number that is out of range, and for what the GPU does not own. In one
// dispatch, only one invocation may change a character's placement, and one its playback, and no other may read them.
#ifndef THRONG_ANIM_CONTROL_GLSL
#define THRONG_ANIM_CONTROL_GLSL

#include "throng/anim/character.glsl"

const float tg_max_rate = 1e3;
const float tg_max_weight = 1e6;
const float tg_max_fade = 1e6;
const float tg_max_time = 1e9;

bool tg_place(ThrongCrowdView crowd, ThrongCharacter character, mat3x4 rows, bool teleport) {
  const TgMember member = tg_member(crowd, character, tg_gpu_owns_placement);
  if (tg_is_gone(member) || !tg_is_finite(rows)) return false;
  const uvec2 trail = tg_trail(member.record, character.row);
  if (!throng_is_null(trail)) {
    const uvec2 stamps = TgQuads(trail).at[tg_stamps_quad].xy;
    if (stamps.x != crowd.frame) tg_store_rows(trail, 0u, 1u, tg_placement(member.row));
    TgQuads(trail).at[tg_stamps_quad] = uvec4(crowd.frame, teleport ? crowd.frame : stamps.y, 0u, 0u);
  }
  tg_store_rows(member.row, 0u, 1u, rows);
  return true;
}

TgMember tg_player(ThrongCrowdView crowd, ThrongCharacter character, uint index) {
  if (index >= tg_max_layers) return TgMember(uvec2(0u), uvec2(0u), 0u);
  return tg_member(crowd, character, tg_gpu_owns_playback);
}

TgLayer tg_at_time(ThrongCrowdView crowd, TgMember member, TgLayer layer, float time) {
  const uvec2 size = tg_ticks_in(abs(time));
  const uvec2 duration = tg_duration_of(tg_clips(member), layer.control);
  return tg_at_phase(layer, crowd.clocks.now,
                     tg_reduce(time < 0.0 ? tg_wide_negate(size) : size, layer.control, duration));
}

bool tg_accepts(TgMember member, ThrongLayer layer) {
  if (tg_is_gone(member)) return false;
  const uvec2 counts = tg_words_at(member.record, tg_rig_limits_quad).xy;
  return layer.clip + 1u <= counts.x && layer.mask + 1u <= counts.y && layer.wrap <= throng_ping_pong &&
         tg_is_within(layer.time, tg_max_time) && tg_is_within(layer.rate, tg_max_rate) &&
         tg_is_up_to(layer.weight, tg_max_weight);
}

TgLayer tg_encode(ThrongCrowdView crowd, TgMember member, ThrongLayer layer) {
  uint control =
      tg_with_wrap(tg_with_playing((layer.clip + 1u) | (layer.mask + 1u) << tg_mask_shift, layer.playing), layer.wrap);
  if (layer.clip != throng_none) control |= tg_words_at(tg_clip_of(tg_clips(member), control), tg_clip_events_quad).z;
  const TgLayer started = TgLayer(control, layer.weight, 0.0, layer.rate, uvec2(0u), tg_start_mark(crowd.clocks.now));
  return tg_at_time(crowd, member, started, layer.time);
}

void tg_retime(ThrongCrowdView crowd, TgMember member, uint index, uint control, float rate) {
  tg_store_layer(member, index,
                 tg_retimed(tg_clips(member), tg_load_layer(member, index), crowd.clocks.now, control, rate));
}

bool throng_set_placement(ThrongCrowdView crowd, ThrongCharacter character, mat4x3 placement) {
  return tg_place(crowd, character, transpose(placement), false);
}

bool throng_teleport(ThrongCrowdView crowd, ThrongCharacter character, mat4x3 placement) {
  return tg_place(crowd, character, transpose(placement), true);
}

bool throng_set_layer(ThrongCrowdView crowd, ThrongCharacter character, uint index, ThrongLayer layer) {
  const TgMember member = tg_player(crowd, character, index);
  if (!tg_accepts(member, layer)) return false;
  tg_store_layer(member, index, tg_encode(crowd, member, layer));
  return true;
}

bool throng_seek(ThrongCrowdView crowd, ThrongCharacter character, uint index, float time) {
  const TgMember member = tg_player(crowd, character, index);
  if (tg_is_gone(member) || !tg_is_within(time, tg_max_time)) return false;
  tg_store_layer(member, index, tg_at_time(crowd, member, tg_load_layer(member, index), time));
  return true;
}

bool throng_set_rate(ThrongCrowdView crowd, ThrongCharacter character, uint index, float rate) {
  const TgMember member = tg_player(crowd, character, index);
  if (tg_is_gone(member) || !tg_is_within(rate, tg_max_rate)) return false;
  tg_retime(crowd, member, index, tg_load_layer(member, index).control, rate);
  return true;
}

bool throng_set_playing(ThrongCrowdView crowd, ThrongCharacter character, uint index, bool playing) {
  const TgMember member = tg_player(crowd, character, index);
  if (tg_is_gone(member)) return false;
  const TgLayer layer = tg_load_layer(member, index);
  tg_retime(crowd, member, index, tg_with_playing(layer.control, playing), layer.rate);
  return true;
}

bool throng_set_wrap(ThrongCrowdView crowd, ThrongCharacter character, uint index, uint wrap) {
  const TgMember member = tg_player(crowd, character, index);
  if (tg_is_gone(member) || wrap > throng_ping_pong) return false;
  const TgLayer layer = tg_load_layer(member, index);
  tg_store_change(member, index,
                  tg_rewrapped(tg_clips(member), layer, tg_outgoing(member), index, crowd.clocks.now, wrap));
  return true;
}

bool throng_set_weight(ThrongCrowdView crowd, ThrongCharacter character, uint index, float weight, float fade_seconds) {
  const TgMember member = tg_player(crowd, character, index);
  if (tg_is_gone(member) || !tg_is_up_to(weight, tg_max_weight) || !tg_is_up_to(fade_seconds, tg_max_fade))
    return false;
  tg_store_layer(member, index,
                 tg_faded(tg_load_layer(member, index), crowd.clocks.now, weight, tg_ticks_in(fade_seconds)));
  return true;
}

// Returns the layer's index, or `throng_none` in the place of false.
uint throng_cross_fade(ThrongCrowdView crowd, ThrongCharacter character, ThrongLayer layer, float seconds) {
  const TgMember member = tg_player(crowd, character, 0u);
  if (!tg_accepts(member, layer) || !tg_is_up_to(seconds, tg_max_fade)) return throng_none;
  const TgLayer incoming = tg_encode(crowd, member, layer);
  const TgLayers layers = tg_load_layers(member);
  const uint spare = tg_spare_layer(layers, crowd.clocks.now, incoming.control);
  if (spare == tg_max_layers) return throng_none;
  const uvec2 now = crowd.clocks.now;
  const uvec2 ticks = tg_ticks_in(seconds);
  for (uint index = 0u; index < tg_max_layers; ++index) {
    if (index != spare) tg_store_layer(member, index, tg_given_way(layers.at[index], incoming.control, now, ticks));
  }
  tg_store_change(member, spare, tg_taken(layers.at[spare], tg_outgoing(member), spare, incoming, now, ticks));
  return spare;
}

// The last two write over part of the pose that `Crowd::pose` made, until it makes the next: for ragdolls, inverse
// kinematics, and joints that something else animates. Drawing, skinning, posed bounds and history all see the result;
// throng/anim/character.glsl does not. They need a posed character, of any owner, and any invocation may take any node.

// `matrix` is before placement. The node's children do not follow.
bool throng_override_node(ThrongCrowdView crowd, ThrongCharacter character, uint node, mat4x3 matrix) {
  const TgMember member = tg_member(crowd, character, 0u);
  if (!tg_has_node(member, node) || !tg_is_finite(transpose(matrix))) return false;
  const uvec2 pose = tg_pose(member.record, character.row, tg_status(member.row));
  if (throng_is_null(pose)) return false;
  const uvec2 skeleton = tg_skeleton(member).blob;
  const uvec2 bindings = tg_node_entry(member, node).zw;
  const uint matrix_count = tg_words_at(member.record, tg_rig_meshes_quad).z;
  for (uint quad = bindings.x; quad < bindings.x + 4u * bindings.y; quad += 4u) {
    tg_store_rows(pose, tg_words_at(skeleton, quad + 3u).x, matrix_count,
                  tg_compose(transpose(matrix), tg_rows_at(skeleton, quad, 1u)));
  }
  return true;
}

bool throng_override_morph_weight(ThrongCrowdView crowd, ThrongCharacter character, uint node, uint target,
                                  float weight) {
  const TgMember member = tg_member(crowd, character, 0u);
  if (!tg_has_node(member, node) || !tg_is_finite(weight)) return false;
  const uvec2 pose = tg_pose(member.record, character.row, tg_status(member.row));
  const uint morphs = tg_node_entry(member, node).y;
  if (throng_is_null(pose) || target >= morphs >> 16) return false;
  const uint matrix_count = tg_words_at(member.record, tg_rig_meshes_quad).z;
  ThrongWords(pose).at[4u * (3u * matrix_count + (morphs & 0xffffu)) + target] = floatBitsToUint(weight);
  return true;
}

#endif
