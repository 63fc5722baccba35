// Replaces the index of each entity in a list with its place.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "ecs/extension/slots.glsl"

layout(local_size_x = 64) in;
layout(push_constant, scalar) uniform Arguments {
  uvec2 slots;
  uvec2 entities;
  uint count;
  uint unused;
};

void main() {
  const uint at = gl_GlobalInvocationID.x * 2;
  if (at >= count * 2) return;
  ThrongWords words = ThrongWords(entities);
  words.at[at] = throng_place_of(slots, words.at[at], words.at[at + 1]);
}
