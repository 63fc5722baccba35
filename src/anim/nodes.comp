// Answers requests for nodes. Each row holds a character and a node, and gets that node's world matrix instead.
#version 460

#include "throng/anim/character.glsl"

layout(local_size_x = 64) in;

layout(push_constant, scalar) uniform Push {
  ThrongCrowdView crowd;
  uvec2 rows;
  uint page_shift;
  uint first;
  uint end;
};

void main() {
  const uint index = first + throng_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  if (index >= end) return;
  TgQuads row = TgQuads(throng_resident_row(rows, index, page_shift, 64u));
  const uvec4 words = row.at[0];
  const ThrongCharacter character = ThrongCharacter(words.x, words.y, words.z, words.w);
  const mat4 world = mat4(throng_placement(crowd, character)) * mat4(throng_node_matrix(crowd, character, row.at[1].x));
  for (uint column = 0u; column < 4u; ++column) row.at[column] = floatBitsToUint(world[column]);
}
