// One character's layers as a whole: how controls change them, and their cursors.

const uint tg_max_layers = 4u;

struct TgLayers {
  TgLayer at[tg_max_layers];
};

TG_SHARED TgBlob tg_clip_of(TgClips clips, uint control) { return tg_clip_at(clips, (control & tg_clip_bits) - 1u); }

TG_SHARED uvec2 tg_duration_of(TgClips clips, uint control) {
  if ((control & tg_clip_bits) == 0u) return uvec2(0u);
  return tg_clip_duration(tg_clip_of(clips, control));
}

TG_SHARED TgLayer tg_at_phase(TgLayer layer, uvec2 clock, uvec2 phase) {
  layer.offset = tg_wide_subtract(phase, tg_ticks_played(layer, clock));
  return layer;
}

// With other flags or another rate, going on from the time that it shows.
TG_SHARED TgLayer tg_retimed(TgClips clips, TgLayer layer, uvec2 clock, uint control, float rate) {
  const uvec2 duration = tg_duration_of(clips, control);
  const uvec2 phase = tg_phase(layer, clock, duration);
  layer.control = control;
  layer.rate = rate;
  return tg_at_phase(layer, clock, (control & tg_layer_ping_pongs) != 0u ? phase : tg_fold(phase, duration));
}

TG_SHARED uint tg_with_playing(uint control, bool playing) {
  return (control & ~tg_layer_plays) | (playing ? tg_layer_plays : 0u);
}

TG_SHARED uint tg_with_wrap(uint control, uint wrap) {
  return (control & ~(tg_layer_clamps | tg_layer_ping_pongs)) | wrap << tg_wrap_shift;
}

// On its way from the weight that it has to another, which it reaches after `ticks`.
TG_SHARED TgLayer tg_faded(TgLayer layer, uvec2 clock, float weight, uvec2 ticks) {
  const float change = weight - tg_weight(layer, clock);
  layer.control &= ~tg_layer_leaves;
  layer.weight = weight;
  layer.slope = 0.0f;
  if (ticks == uvec2(0u) || change == 0.0f) return layer;
  layer.slope = change / tg_seconds_of(ticks).rounded;
  layer.fade_end = tg_wide_add(clock, ticks);
  return layer;
}

// Whether a cross-fade to `incoming` takes the layer's weight away.
TG_SHARED bool tg_gives_way(uint control, uint incoming) {
  return (control & tg_clip_bits) != 0u && ((control ^ incoming) & (tg_mask_bits | tg_layer_adds)) == 0u;
}

// The layer that a cross-fade takes: an empty one, else the lightest of those that would give way and those that any
// cross-fade is done with, else `tg_max_layers`.
TG_SHARED uint tg_spare_layer(TG_IN(TgLayers) layers, uvec2 clock, uint incoming) {
  uint spare = tg_max_layers;
  float lightest = 1e30f;
  for (uint index = 0u; index < tg_max_layers; ++index) {
    const TgLayer layer = layers.at[index];
    const bool empty = (layer.control & tg_clip_bits) == 0u;
    const float weight = empty ? -1.0f : tg_weight(layer, clock);
    const bool spent = (layer.control & tg_layer_leaves) != 0u && weight == 0.0f;
    if (weight < lightest && (empty || spent || tg_gives_way(layer.control, incoming))) {
      lightest = weight;
      spare = index;
    }
  }
  return spare;
}

// The newcomer starts with the weight of the layer that it replaces, so that the total does not dip.
TG_SHARED TgLayers tg_cross_faded(TgLayers layers, uint spare, TgLayer incoming, uvec2 clock, uvec2 ticks) {
  const float weight = incoming.weight;
  incoming.weight = (layers.at[spare].control & tg_clip_bits) == 0u ? 0.0f : tg_weight(layers.at[spare], clock);
  for (uint index = 0u; index < tg_max_layers; ++index) {
    if (index == spare) {
      layers.at[index] = tg_faded(incoming, clock, weight, ticks);
    } else if (tg_gives_way(layers.at[index].control, incoming.control)) {
      layers.at[index] = tg_faded(layers.at[index], clock, 0.0f, ticks);
      layers.at[index].control |= tg_layer_leaves;
    }
  }
  return layers;
}

struct TgMix {
  TgCursor cursors[tg_max_layers];
  uint count;
  float rest_weight;
};

const bool tg_layered = true;

TG_SHARED TgCursor tg_cursor_of(TG_IN(TgMix) layers, uint layer) { return layers.cursors[layer]; }

TG_SHARED TgMix tg_mix_of(TgClips clips, TG_IN(TgLayers) layers, uvec2 clock) {
  TgMix result;
  result.count = 0u;
  result.rest_weight = 0.0f;
  // NOLINTNEXTLINE(modernize-loop-convert): GLSL has no other loop.
  for (uint index = 0u; index < tg_max_layers; ++index) {
    const TgLayer layer = layers.at[index];
    const float weight = tg_weight(layer, clock);
    if (!tg_has_effect(layer.control, weight)) continue;
    const TgBlob clip = tg_clip_of(clips, layer.control);
    result.cursors[result.count++] =
        tg_make_cursor(clip, tg_phase(layer, clock, tg_clip_duration(clip)), weight, layer.control);
  }
  return result;
}
