#version 460
#include "throng/gpu/gpu.glsl"

layout(constant_id = 0) const uint factor = 1u;
layout(push_constant, scalar) uniform Push { uvec2 words; };

void main() {
  if (!throng_is_null(words)) ThrongWords(throng_offset(words, 4u * throng_group())).at[0] *= factor;
}
