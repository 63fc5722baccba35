// Each workgroup sets one word of `to` to that word of `from` plus `amount`, times a specialisation constant.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "throng/gpu/gpu.glsl"

layout(constant_id = 0) const uint factor = 1;
layout(push_constant, scalar) uniform Arguments {
  ThrongWords from;
  ThrongWords to;
  uint count;
  uint amount;
};

void main() {
  const uint i = throng_group();
  if (i < count) to.at[i] = (from.at[i] + amount) * factor;
}
