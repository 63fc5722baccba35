// Root motion and events are those of the last step, whatever controls come after it. So the first control of a step
// that a shader gives a character keeps a copy of its layers. `KeptStep` in src/anim/records.hpp is that copy.
#ifndef THRONG_ANIM_KEPT_STEP_GLSL
#define THRONG_ANIM_KEPT_STEP_GLSL

#include "throng/anim/detail/member.glsl"

const uint tg_kept_step_bytes = 416u;
const uint tg_kept_layers_quad = 16u;  // After the outgoing clips.
const uint tg_kept_clocks_quad = 24u;  // And then the character's generation.

// Its `rows` are null if the character has no room for a copy.
TgOutgoing tg_kept_step(TgMember member) {
  const uvec2 rows = tg_pair_at(member.record, tg_rig_kept_steps);
  return TgOutgoing((member.owners & tg_gpu_owns_playback) != 0u ? rows : uvec2(0u), member.index, tg_kept_step_bytes);
}

bool tg_is_of_this_step(ThrongCrowdView crowd, ThrongCharacter character, uvec2 copy) {
  const uvec4 clocks = TgQuads(copy).at[tg_kept_clocks_quad];
  const uvec4 whose = TgQuads(copy).at[tg_kept_clocks_quad + 1u];
  return clocks == uvec4(crowd.clocks.before, crowd.clocks.now) && whose.x == character.generation;
}

// Comes before each change of a character's layers.
void tg_keep_step(ThrongCrowdView crowd, ThrongCharacter character, TgMember member) {
  const TgOutgoing kept = tg_kept_step(member);
  if (throng_is_null(kept.rows)) return;
  const uvec2 copy = tg_outgoing_row(kept);
  if (tg_is_of_this_step(crowd, character, copy)) return;
  for (uint index = 0u; index < tg_max_layers; ++index) {
    const TgLayer layer = tg_load_layer(member, index);
    tg_store_layer_at(copy, tg_kept_layers_quad + 2u * index, layer);
    if ((layer.control & tg_layer_hands_over) == 0u) continue;
    tg_store_layer_at(copy, 4u * index, tg_outgoing_at(tg_outgoing(member), 2u * index));
    tg_store_layer_at(copy, 4u * index + 2u, tg_outgoing_at(tg_outgoing(member), 2u * index + 1u));
  }
  TgQuads(copy).at[tg_kept_clocks_quad] = uvec4(crowd.clocks.before, crowd.clocks.now);
  TgQuads(copy).at[tg_kept_clocks_quad + 1u] = uvec4(character.generation, 0u, 0u, 0u);
}

// A character's layers and outgoing clips as the last step found them.
TgLayers tg_stepped_layers(ThrongCrowdView crowd, ThrongCharacter character, TgMember member, out TgOutgoing outgoing) {
  outgoing = tg_outgoing(member);
  uvec2 address = member.row;
  uint first = tg_layers_quad;
  const TgOutgoing kept = tg_kept_step(member);
  if (!throng_is_null(kept.rows)) {
    const uvec2 copy = tg_outgoing_row(kept);
    if (tg_is_of_this_step(crowd, character, copy)) {
      outgoing = kept;
      address = copy;
      first = tg_kept_layers_quad;
    }
  }
  TgLayers layers;
  for (uint index = 0u; index < tg_max_layers; ++index) layers.at[index] = tg_layer_at(address, first + 2u * index);
  return layers;
}

#endif
