// From a handle to a character's row, and the sampling code for one invocation that works on a whole character.
#ifndef THRONG_ANIM_MEMBER_GLSL
#define THRONG_ANIM_MEMBER_GLSL

#include "throng/anim/detail/rig.glsl"

const bool tg_own_curves = true;

// Each needs those before it.
// clang-format off
#include "throng/anim/detail/sampling/ticks.glsl"
#include "throng/anim/detail/sampling/clock.glsl"
#include "throng/anim/detail/layer_rows.glsl"
#include "throng/anim/detail/sampling/handover.glsl"
#include "throng/anim/detail/sampling/cursor.glsl"
#include "throng/anim/detail/sampling/interpolate.glsl"
#include "throng/anim/detail/sampling/sample.glsl"
#include "throng/anim/detail/sampling/playback.glsl"
#include "throng/anim/detail/sampling/blend.glsl"
#include "throng/anim/detail/sampling/step.glsl"
// clang-format on

struct ThrongCrowdView {
  uvec2 rigs;  // A mirror with a quad for each: its record's address and its generation.
  uint rig_count;
  uint frame;
  TgStep clocks;
};
const uint tg_rigs_page_shift = 8u;

struct TgMember {
  uvec2 record;  // Null if there is no such character.
  uvec2 row;
  uint index;  // Of that row.
};

// `owned` names what the GPU must own.
TgMember tg_member(ThrongCrowdView crowd, ThrongCharacter character, uint owned) {
  TgMember member = TgMember(uvec2(0u), uvec2(0u), 0u);
  if (character.rig >= crowd.rig_count) return member;
  const uvec4 rig = tg_words_at(throng_resident_row(crowd.rigs, character.rig, tg_rigs_page_shift, 16u), 0u);
  if (rig.z != character.rig_generation || throng_is_null(rig.xy)) return member;
  const uint word = tg_roster_word(tg_pair_at(rig.xy, tg_rig_roster), character.row);
  if (word == 0u || tg_generation_in(word) != character.generation || (word >> tg_owners_shift & owned) != owned)
    return member;
  return TgMember(rig.xy, tg_character(rig.xy, character.row), character.row);
}

bool tg_is_gone(TgMember member) { return throng_is_null(member.record); }
uvec2 tg_clips(TgMember member) { return tg_pair_at(member.record, tg_rig_clips); }

TgSkeleton tg_skeleton(TgMember member) {
  const uvec4 sizes = tg_words_at(member.record, tg_rig_skeleton_quad);
  return TgSkeleton(tg_pair_at(member.record, tg_rig_skeleton), sizes.x, sizes.y);
}

bool tg_has_node(TgMember member, uint node) {
  return !tg_is_gone(member) && node < tg_words_at(member.record, tg_rig_skeleton_quad).z;
}

// A node's slot; its first morph group, below 16 bits for its number of targets; and the first quad and the number of
// its bindings. A binding is the rows of an inverse bind matrix, and then the index of the matrix that it gives.
uvec4 tg_node_entry(TgMember member, uint node) {
  return tg_words_at(tg_skeleton(member).blob, tg_words_at(member.record, tg_rig_skeleton_quad).w + node);
}

TgLayer tg_load_layer(TgMember member, uint index) { return tg_layer_at(member.row, tg_layers_quad + 2u * index); }

void tg_store_layer(TgMember member, uint index, TgLayer layer) {
  tg_store_layer_at(member.row, tg_layers_quad + 2u * index, layer);
}

TgOutgoing tg_outgoing(TgMember member) { return TgOutgoing(tg_pair_at(member.record, tg_rig_outgoing), member.index); }

void tg_store_change(TgMember member, uint index, TgChange change) {
  tg_store_layer(member, index, change.layer);
  if (!change.hands_over) return;
  const uvec2 row = tg_outgoing_row(tg_outgoing(member));
  tg_store_layer_at(row, 4u * index, change.handover.older);
  tg_store_layer_at(row, 4u * index + 2u, change.handover.newer);
}

TgLayers tg_load_layers(TgMember member) {
  TgLayers layers;
  for (uint index = 0u; index < tg_max_layers; ++index) layers.at[index] = tg_load_layer(member, index);
  return layers;
}

TgMix tg_mix_now(ThrongCrowdView crowd, TgMember member) {
  return tg_mix_of(tg_clips(member), tg_load_layers(member), tg_outgoing(member), crowd.clocks.now);
}

// By its bits, since a compiler may assume that a float is a number.
bool tg_is_within(float value, float size) { return (floatBitsToUint(value) & 0x7fffffffu) <= floatBitsToUint(size); }
bool tg_is_up_to(float value, float size) { return tg_is_within(value, size) && value >= 0.0; }

bool tg_is_finite(float value) { return (floatBitsToUint(value) & 0x7fffffffu) < 0x7f800000u; }

bool tg_is_finite(mat3x4 rows) {
  const uvec4 exponent = uvec4(0x7f800000u);
  const uvec4 highest = max(floatBitsToUint(rows[0]) & exponent,
                            max(floatBitsToUint(rows[1]) & exponent, floatBitsToUint(rows[2]) & exponent));
  return all(lessThan(highest, exponent));
}

#endif
