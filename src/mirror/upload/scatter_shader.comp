// Moves words between scattered places and a packed array, in either direction. See scatter_shader.hpp.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "throng/gpu/gpu.glsl"

const uint lanes = 32;
const uint teams = 4;
const uint rounds = 4;
const uint group_windows = teams * rounds;

layout(local_size_x = lanes * teams) in;

layout(push_constant, scalar) uniform Arguments {
  uvec2 windows;
  uvec2 packed_words;
  uint count;
  uint gather;
};

// The list is usually across the bus, so the group fetches its part in one wide read.
shared uint list[group_windows * 4];

void main() {
  const uint first = throng_group() * group_windows;
  if (first >= count) return;
  const uint thread = gl_LocalInvocationID.x;
  if (thread < group_windows * 4) {
    list[thread] = first + thread / 4 < count ? ThrongWords(windows).at[first * 4 + thread] : 0u;
  }
  barrier();

  // Every load is issued before any store, so that the trips across the bus overlap.
  const uint lane = thread % lanes;
  uint words[rounds];
  uvec2 targets[rounds];
  for (uint pass = 0; pass < rounds; ++pass) {
    const uint entry = (pass * teams + thread / lanes) * 4;
    const uint mask = list[entry + 3];
    targets[pass] = uvec2(0);
    words[pass] = 0u;
    if ((mask >> lane & 1u) == 0u) continue;
    const uvec2 scattered = throng_offset(uvec2(list[entry], list[entry + 1]), lane * 4);
    const uvec2 dense = throng_offset(packed_words, (list[entry + 2] + bitCount(mask & ((1u << lane) - 1u))) * 4);
    words[pass] = ThrongWords(gather != 0u ? scattered : dense).at[0];
    targets[pass] = gather != 0u ? dense : scattered;
  }
  for (uint pass = 0; pass < rounds; ++pass) {
    if (!throng_is_null(targets[pass])) ThrongWords(targets[pass]).at[0] = words[pass];
  }
}
