// A fill or a copy as a shader, so that those of many lanes can be one dispatch, and can be switched off.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "throng/gpu/gpu.glsl"

const uint group_words = 1024;  // As in lockstep.cpp.

layout(local_size_x = 128) in;

// `TransferArguments`.
layout(push_constant, scalar) uniform Arguments {
  uvec2 from;
  uvec2 to;
  uvec2 size;
  uint word;
};

void main() {
  const uint count = size.x / 4u;
  // The source is chosen first, since lavapipe may make a load before it tests the condition round it.
  ThrongWords source = ThrongWords(throng_is_null(from) ? to : from);
  for (uint i = 0u; i < group_words; i += gl_WorkGroupSize.x) {
    const uint at = throng_group() * group_words + i + gl_LocalInvocationID.x;
    if (at >= count) continue;
    uint value = word;
    if (!throng_is_null(from)) value = source.at[at];
    ThrongWords(to).at[at] = value;
  }
}
