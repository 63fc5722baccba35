// Root motion and events are those of the last step, whatever controls come after it. So the first control of a step
// keeps a copy of the character's layers, on either processor. `KeptStep` in src/anim/data/records.hpp is that copy.
#ifndef THRONG_ANIM_KEPT_STEP_GLSL
#define THRONG_ANIM_KEPT_STEP_GLSL

#include "throng/anim/detail/member.glsl"

const uint tg_kept_step_bytes = 416u;
const uint tg_kept_layers_quad = 16u;  // After the outgoing clips.
const uint tg_kept_clocks_quad = 24u;  // And then the character's generation.

// Its `rows` are null if the rig keeps no copies. A character's page is there once the CPU has steered it or handed its
// playback over.
TgOutgoing tg_kept_step(TgMember member) {
  return TgOutgoing(tg_pair_at(member.record, tg_rig_kept_steps), member.index, tg_kept_step_bytes);
}

bool tg_is_of_this_step(ThrongCrowdView crowd, ThrongCharacter character, uvec2 copy) {
  const uvec4 clocks = TgQuads(copy).at[tg_kept_clocks_quad];
  const uint whose = ThrongWords(copy).at[4u * (tg_kept_clocks_quad + 1u)];
  return clocks == uvec4(crowd.clocks.before, crowd.clocks.now) && whose == character.generation;
}

// Comes before each change of a character's layers.
void tg_keep_step(ThrongCrowdView crowd, ThrongCharacter character, TgMember member) {
  const TgOutgoing kept = tg_kept_step(member);
  if (throng_is_null(kept.rows)) return;
  const uvec2 copy = tg_outgoing_row(kept);
  if (tg_is_of_this_step(crowd, character, copy)) return;
  // Every control holds a copy of this code, so it is one loop with one load and one store, which no compiler can
  // unroll. It writes the layers and the stamp, and then goes round to the outgoing clips if any layer has some.
  const uvec2 outgoing = tg_outgoing_row(tg_outgoing(member));
  const uint quads = tg_kept_step_bytes / 16u;
  uint end = quads;
  uint at = tg_kept_layers_quad;
  do {
    const uint quad = at < quads ? at : at - quads;
    const bool of_layer = quad >= tg_kept_layers_quad;
    const uint source = of_layer ? tg_layers_quad + (quad - tg_kept_layers_quad) % (2u * tg_max_layers) : quad;
    uvec4 words = TgQuads(of_layer ? member.row : outgoing).at[source];
    if (quad % 2u == 0u && (words.x & tg_layer_hands_over) != 0u) end = quads + tg_kept_layers_quad;
    if (quad == tg_kept_clocks_quad) words = uvec4(crowd.clocks.before, crowd.clocks.now);
    if (quad > tg_kept_clocks_quad) words = uvec4(character.generation, 0u, 0u, 0u);
    TgQuads(copy).at[quad] = words;
  } while (++at < end);
}

// A character's layers and outgoing clips as the last step found them.
TgLayers tg_stepped_layers(ThrongCrowdView crowd, ThrongCharacter character, TgMember member, out TgOutgoing outgoing) {
  outgoing = tg_outgoing(member);
  const TgOutgoing kept = tg_kept_step(member);
  if (throng_is_null(kept.rows)) return tg_layers(member);
  if (throng_is_null(throng_page(kept.rows, member.index >> tg_character_page_shift))) return tg_layers(member);
  const uvec2 copy = tg_outgoing_row(kept);
  if (!tg_is_of_this_step(crowd, character, copy)) return tg_layers(member);
  outgoing = kept;
  return TgLayers(copy, tg_kept_layers_quad);
}

#endif
