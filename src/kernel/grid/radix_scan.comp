// A workgroup turns one digit's count in each tile into its count in the tiles before, and gives the digit's total.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "kernel/grid/radix.glsl"

void main() {
  const uint digit = gl_WorkGroupID.x;
  const uint thread = gl_LocalInvocationID.x;
  const uint tiles = tile_count();
  const uint share = (tiles + digits - 1) / digits;
  const uint first = digit * tiles + min(thread * share, tiles);
  const uint end = digit * tiles + min((thread + 1) * share, tiles);

  uint own = 0u;
  for (uint index = first; index < end; ++index) own += counts.at[index];
  uint before = sum_before(own);
  if (thread == digits - 1) totals.at[digit] = before + own;
  for (uint index = first; index < end; ++index) {
    const uint here = counts.at[index];
    counts.at[index] = before;
    before += here;
  }
}
