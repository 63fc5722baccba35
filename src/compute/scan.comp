// Scans each tile of a level, starting from the sum of the tiles before it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute/group_scan.glsl"
#include "compute/level.glsl"

layout(constant_id = 1) const uint inclusive = 0;

void main() {
  const uint tile = throng_group();
  const uint size = level_size();
  if (is_spare(tile, size)) return;
  const uint carry = carry_into(tile);
  const ScannedTile scanned = scan_tile(from, tile, size, ~0u);
  [[unroll]] for (uint quad = 0u; quad < quads; ++quad) {
    const uvec4 own = scanned.elements[quad];
    store_quad(to, quad_start(tile, quad), size, carry + scanned.before[quad] + exclusive_sums(own) + inclusive * own);
  }
  give_total(scanned.total);
}
