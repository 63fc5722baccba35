// Prefix sums within a workgroup. Every invocation of the group must make each call.
#include "compute/tile.glsl"

shared uvec4 group_sums[group_size];
shared uvec4 group_totals;

// Four scans at once: each component's sum over the invocations before this one, and in `totals` over all.
uvec4 sums_before(uvec4 own, out uvec4 totals) {
  const uint thread = gl_LocalInvocationID.x;
  uvec4 sum = own;
  for (uint reach = 1u; reach < group_size; reach *= 4u) {
    group_sums[thread] = sum;
    barrier();
    if (thread >= reach) sum += group_sums[thread - reach];
    if (thread >= 2u * reach) sum += group_sums[thread - 2u * reach];
    if (thread >= 3u * reach) sum += group_sums[thread - 3u * reach];
    barrier();
  }
  if (thread == group_size - 1u) group_totals = sum;
  barrier();
  totals = group_totals;
  return sum - own;
}

uint sum_of(uvec4 quad) { return quad.x + quad.y + quad.z + quad.w; }

uvec4 exclusive_sums(uvec4 quad) { return uvec4(0u, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z); }

// One invocation's part of a scanned tile.
struct ScannedTile {
  uvec4 elements[quads];
  uvec4 before;  // For each quad, the sum of the tile's elements before it.
  uint total;    // Of the whole tile.
};

// Elements count as `ceiling` at most, and as zero from `end` on.
ScannedTile scan_tile(Quads from, uint tile, uint end, uint ceiling) {
  ScannedTile scanned;
  uvec4 own = uvec4(0u);
  [[unroll]] for (uint quad = 0u; quad < quads; ++quad) {
    const uint start = quad_start(tile, quad);
    scanned.elements[quad] = mix(uvec4(0u), min(load_quad(from, start, end), ceiling), are_below(start, end));
    own[quad] = sum_of(scanned.elements[quad]);
  }
  uvec4 totals;
  scanned.before = sums_before(own, totals);
  scanned.before += exclusive_sums(totals);
  scanned.total = sum_of(totals);
  return scanned;
}
