#version 460
// Ranks the words of one block a workgroup, and leaves its marks zero for the next round.

#include "ecs/population/group_sums.glsl"
#include "ecs/population/ranks.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer Quads { uvec4 at[]; };

void main() {
  if (throng_group() >= block_count) return;
  Quads marks = Quads(plan.marks);
  const uint first = invocation() * 2u;
  const uvec4 words[2] = uvec4[](marks.at[first], marks.at[first + 1u]);
  const uvec4 counts[2] = uvec4[](uvec4(bitCount(words[0])), uvec4(bitCount(words[1])));
  const uvec4 both = counts[0] + counts[1];
  uint total;
  uint rank = sum_before(both.x + both.y + both.z + both.w, total);
  if (gl_LocalInvocationID.x == 0u) Blocks(plan.blocks).at[throng_group()] = total;
  if (total == 0u) return;
  Quads ranks = Quads(plan.ranks);
  for (uint i = 0u; i < 2u; ++i) {
    const uvec4 count = counts[i];
    marks.at[first + i] = uvec4(0u);
    ranks.at[(first + i) * 2u] = uvec4(words[i].x, rank, words[i].y, rank + count.x);
    rank += count.x + count.y;
    ranks.at[(first + i) * 2u + 1u] = uvec4(words[i].z, rank, words[i].w, rank + count.z);
    rank += count.z + count.w;
  }
}
