#version 460
// Copies stretches of words of any lengths, with `groups_each` workgroups for each.

#include "throng/gpu/gpu.glsl"

layout(local_size_x = 128) in;

struct Copy {
  uvec2 from;
  uvec2 to;
  uint words;
};

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Copies { Copy at[]; };

layout(push_constant, scalar) uniform Push {
  uvec2 copies;
  uint count;
  uint groups_each;
  uint back;
};

const uint words_a_group = 1024;

void main() {
  const uint which = throng_group() / groups_each;
  const Copy copy = Copies(copies).at[min(which, count - 1u)];
  if (which >= count) return;
  ThrongWords from = ThrongWords(back != 0u ? copy.to : copy.from);
  ThrongWords to = ThrongWords(back != 0u ? copy.from : copy.to);
  const uint first = throng_group() % groups_each * words_a_group + gl_LocalInvocationID.x;
  for (uint step = 0; step < words_a_group; step += gl_WorkGroupSize.x) {
    const uint word = first + step;
    if (word < copy.words) to.at[word] = from.at[word];
  }
}
