// From a layer's time to its place among a clip's keys. This is done once a layer, and serves every node.
//
// A clip is a blob of 16-byte quads, which begins with:
const uint tg_clip_range_quad = 0u;     // Its start and its duration, in ticks.
const uint tg_clip_grid_quad = 1u;      // Quads a frame; curves; buckets a second (a float); first bucket (a float).
const uint tg_clip_timeline_quad = 2u;  // The curve whose keys are the frames.
const uint tg_clip_events_quad = 3u;    // The first event's quad; events; `tg_layer_adds` if it is additive.
const uint tg_clip_tracks_quad = 4u;    // For each slot its translation, rotation and scale tracks; then one a group.
//
// After a slot's three tracks comes a word with a bit for each that the clip has a channel for, even one that is at
// rest.
//
// An event is a quad: its ticks from the start, and its index in the rig. They are in order of time.
//
// A curve is a quad too: where its spans, its values and its column of the guide start, and its interpolation. A span
// is a key's time and the next key's. The guide has a row for each bucket of time, which gives for each curve the first
// and the last key that can be current in that bucket, so that a search takes about one step.
const uint tg_curve_step = 0u;
const uint tg_curve_linear = 1u;
const uint tg_curve_cubic = 2u;

struct TgCursor {
  TgBlob clip;
  uint frame;       // In quads, from the first frame to the current one.
  uint frame_step;  // From that one to the next; zero when there is no need of it.
  float fraction;   // Of the way between the two.
  float weight;
  TgSeconds time;  // As the model's curves count it.
  uint guide_row;  // In pairs of words, from the first row.
  uint control;    // The layer's.
};

struct TgKey {
  uint index;
  float fraction;  // Of the way to the next key; zero when there is none.
};

// The loop tests only variables that it carries. Lavapipe 22.3 loses a value that is loaded in a loop and used after a
// break, in the invocations that leave before their neighbours.
TG_SHARED TgKey tg_find_key(TgCursor cursor, uvec4 curve) {
  const float time = cursor.time.rounded;
  uvec2 range = tg_pair_at(cursor.clip, curve.z + cursor.guide_row);
  uint key = (range.x + range.y) / 2u;
  vec2 span = uintBitsToFloat(tg_pair_at(cursor.clip, curve.x + key));
  while (time < span.x ? key > range.x : time >= span.y && key < range.y) {
    range = time < span.x ? uvec2(range.x, key - 1u) : uvec2(key + 1u, range.y);
    key = (range.x + range.y) / 2u;
    span = uintBitsToFloat(tg_pair_at(cursor.clip, curve.x + key));
  }
  const float gap = span.y - span.x;
  return TgKey(key, gap > 1e-30f ? clamp((time - span.x + cursor.time.remainder) / gap, 0.0f, 1.0f) : 0.0f);
}

TG_SHARED uvec2 tg_clip_duration(TgBlob clip) { return tg_pair_at(clip, 2u * tg_clip_range_quad + 1u); }

TG_SHARED TgCursor tg_make_cursor(TgBlob clip, uvec2 phase, float weight, uint control) {
  const uvec2 start = tg_pair_at(clip, 2u * tg_clip_range_quad);
  const uvec4 grid = tg_words_at(clip, tg_clip_grid_quad);
  const TgSeconds time = tg_seconds_of(tg_wide_add(start, tg_fold(phase, tg_clip_duration(clip))));
  // Buckets a second are a power of two, so this is exact.
  const uint bucket = uint(floor(time.rounded * uintBitsToFloat(grid.z)) - uintBitsToFloat(grid.w));
  TgCursor cursor = {clip, 0u, 0u, 0.0f, weight, time, bucket * grid.y, control};
  const TgKey key = tg_find_key(cursor, tg_words_at(clip, tg_clip_timeline_quad));
  cursor.frame = key.index * grid.x;
  cursor.frame_step = key.fraction > 0.0f ? grid.x : 0u;
  cursor.fraction = key.fraction;
  return cursor;
}

// Lighter layers count for nothing, which keeps sums of squares within a float's range.
TG_SHARED bool tg_has_effect(uint control, float weight) { return (control & tg_clip_bits) != 0u && weight > 1e-12f; }

// Weights that were meant to total one, and only round to less, do not bring in the rest pose.
TG_SHARED float tg_rest_share(float total_weight) { return total_weight < 0.999999f ? 1.0f - total_weight : 0.0f; }

TG_SHARED float tg_layer_share(float weight, float total_weight) {
  return tg_rest_share(total_weight) > 0.0f || total_weight == 1.0f ? weight : weight / total_weight;
}
