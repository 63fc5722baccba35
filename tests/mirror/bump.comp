// Each workgroup adds one to every word of one resident page.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "throng/mirror/detail/mirror.glsl"

layout(local_size_x = 32) in;
layout(push_constant, scalar) uniform Arguments {
  uvec2 root;
  uint page_words;
};

void main() {
  ThrongWords page = ThrongWords(throng_page(root, throng_nth_page(root, throng_group())));
  for (uint word = gl_LocalInvocationID.x; word < page_words; word += 32) page.at[word] += 1u;
}
