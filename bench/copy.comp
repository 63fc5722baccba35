#version 460
#extension GL_GOOGLE_include_directive : require
#include "throng/gpu/gpu.glsl"

layout(local_size_x = 128) in;
layout(buffer_reference, scalar, buffer_reference_align = 16) buffer Quads { uvec4 at[]; };
layout(push_constant, scalar) uniform Arguments {
  Quads from;
  Quads to;
  uint groups;
};

void main() {
  if (throng_group() >= groups) return;
  const uint first = throng_group() * 256 + gl_LocalInvocationID.x;
  const uvec4 a = from.at[first];
  const uvec4 b = from.at[first + 128];
  to.at[first] = a;
  to.at[first + 128] = b;
}
