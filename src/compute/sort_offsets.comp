// A workgroup turns one digit's count in each tile into its count in the tiles before, and gives the digit's total.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute/group_scan.glsl"
#include "compute/sort.glsl"

void main() {
  const uint digit = gl_WorkGroupID.x;
  const uint size = divide_up(value_of(count), tile_size);
  Quads row = Quads(throng_offset(uvec2(tile_counts), 4u * digit * row_words));
  uint carry = 0u;
  for (uint tile = 0u; tile * tile_size < size; ++tile) {
    const ScannedTile scanned = scan_tile(row, tile, size, ~0u);
    [[unroll]] for (uint quad = 0u; quad < quads; ++quad) {
      const uint start = quad_start(tile, quad);
      if (start < size) row.at[start / 4u] = carry + scanned.before[quad] + exclusive_sums(scanned.elements[quad]);
    }
    carry += scanned.total;
  }
  if (gl_LocalInvocationID.x == 0u) totals.at[digit] = carry;
}
