// Scans each tile of flags, and writes each flagged element to the place that its sum names.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute/group_scan.glsl"
#include "compute/level.glsl"

layout(constant_id = 1) const uint has_values = 0;

void main() {
  const uint tile = throng_group();
  const uint size = level_size();
  if (is_spare(tile, size)) return;
  const uint carry = carry_into(tile);
  uvec4 kept[quads];
  [[unroll]] for (uint quad = 0u; quad < quads; ++quad) {
    const uint start = quad_start(tile, quad);
    kept[quad] = has_values != 0u ? load_quad(values, start, size) : start + uvec4(0u, 1u, 2u, 3u);
  }
  const ScannedTile scanned = scan_tile(from, tile, size, 1u);
  [[unroll]] for (uint quad = 0u; quad < quads; ++quad) {
    const uvec4 flags = scanned.elements[quad];
    const uvec4 places = carry + scanned.before[quad] + exclusive_sums(flags);
    [[unroll]] for (uint part = 0u; part < 4u; ++part) {
      if (flags[part] != 0u) ThrongWords(to).at[places[part]] = kept[quad][part];
    }
  }
  give_total(scanned.total);
}
