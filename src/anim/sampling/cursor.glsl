// From a layer's time to its place among a clip's keys. This is done once a layer, and serves every node.
//
// A clip is a blob of 16-byte quads, which begins with:
const uint clip_range_quad = 0u;     // Its start and its duration, in ticks.
const uint clip_grid_quad = 1u;      // Quads a frame; curves; buckets a second (a float); first bucket (a float).
const uint clip_timeline_quad = 2u;  // The curve whose keys are the frames.
const uint clip_tracks_quad = 3u;    // For each slot its translation, rotation and scale tracks; then morph tracks.
//
// A curve is a quad too: where its spans, its values and its column of the guide start, and its interpolation. A span
// is a key's time and the next key's. The guide has a row for each bucket of time, which gives for each curve the first
// and the last key that can be current in that bucket, so that a search takes about one step.
const uint curve_step = 0u;
const uint curve_linear = 1u;
const uint curve_cubic = 2u;

struct Cursor {
  Blob clip;
  uint frame;       // In quads, from the first frame to the current one.
  uint frame_step;  // From that one to the next; zero when there is no need of it.
  float fraction;   // Of the way between the two.
  float weight;
  Seconds time;    // As the model's curves count it.
  uint guide_row;  // In pairs of words, from the first row.
};

struct Key {
  uint index;
  float fraction;  // Of the way to the next key; zero when there is none.
};

// The loop tests only variables that it carries. Lavapipe 22.3 loses a value that is loaded in a loop and used after a
// break, in the invocations that leave before their neighbours.
SHARED Key find_key(Cursor cursor, uvec4 curve) {
  const float time = cursor.time.rounded;
  uvec2 range = pair_at(cursor.clip, curve.z + cursor.guide_row);
  uint key = (range.x + range.y) / 2u;
  vec2 span = uintBitsToFloat(pair_at(cursor.clip, curve.x + key));
  while (time < span.x ? key > range.x : time >= span.y && key < range.y) {
    range = time < span.x ? uvec2(range.x, key - 1u) : uvec2(key + 1u, range.y);
    key = (range.x + range.y) / 2u;
    span = uintBitsToFloat(pair_at(cursor.clip, curve.x + key));
  }
  const float gap = span.y - span.x;
  return Key(key, gap > 1e-30f ? clamp((time - span.x + cursor.time.remainder) / gap, 0.0f, 1.0f) : 0.0f);
}

SHARED uvec2 clip_duration(Blob clip) { return pair_at(clip, 2u * clip_range_quad + 1u); }

SHARED Cursor make_cursor(Blob clip, LayerState layer, uvec2 clock, float weight) {
  const uvec2 start = pair_at(clip, 2u * clip_range_quad);
  const uvec4 grid = words_at(clip, clip_grid_quad);
  const Seconds time = seconds_of(wide_add(start, layer_time(layer, clock, clip_duration(clip))));
  // Buckets a second are a power of two, so this is exact.
  const uint bucket = uint(floor(time.rounded * uintBitsToFloat(grid.z)) - uintBitsToFloat(grid.w));
  Cursor cursor = {clip, 0u, 0u, 0.0f, weight, time, bucket * grid.y};
  const Key key = find_key(cursor, words_at(clip, clip_timeline_quad));
  cursor.frame = key.index * grid.x;
  cursor.frame_step = key.fraction > 0.0f ? grid.x : 0u;
  cursor.fraction = key.fraction;
  return cursor;
}

// Lighter layers count for nothing, which keeps sums of squares within a float's range.
SHARED bool has_effect(uint clip, float weight) { return clip != 0u && weight > 1e-12f; }

// Weights that were meant to total one, and only round to less, do not bring in the rest pose.
SHARED float rest_share(float total_weight) { return total_weight < 0.999999f ? 1.0f - total_weight : 0.0f; }

SHARED float layer_share(float weight, float total_weight) {
  return rest_share(total_weight) > 0.0f || total_weight == 1.0f ? weight : weight / total_weight;
}
