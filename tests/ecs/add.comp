// Adds a number to every word of one page.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "throng/gpu/gpu.glsl"

layout(local_size_x = 64) in;
layout(push_constant, scalar) uniform Arguments {
  uvec2 page;
  uint words;
  uint amount;
};

void main() {
  if (gl_GlobalInvocationID.x < words) ThrongWords(page).at[gl_GlobalInvocationID.x] += amount;
}
