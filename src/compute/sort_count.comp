// Counts each digit in each tile. If asked, it also copies the tile to the other buffers.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute/sort.glsl"

shared uint seen[digits];

void main() {
  const uint tile = throng_group();
  const uint size = value_of(count);
  if (tile * tile_size >= size) return;
  const uint thread = gl_LocalInvocationID.x;

  uvec4 keys[quads];
  [[unroll]] for (uint quad = 0u; quad < quads; ++quad)
    keys[quad] = load_quad(from_keys, quad_start(tile, quad), size);
  if (copies != 0u) {
    uvec4 values[quads];
    [[unroll]] for (uint quad = 0u; quad < quads; ++quad) {
      values[quad] = has_values != 0u ? load_quad(from_values, quad_start(tile, quad), size) : uvec4(0u);
    }
    // Whole quads, since these are the scratch buffers.
    [[unroll]] for (uint quad = 0u; quad < quads; ++quad) {
      const uint start = quad_start(tile, quad);
      if (start < size) {
        to_keys.at[start / 4u] = keys[quad];
        if (has_values != 0u) to_values.at[start / 4u] = values[quad];
      }
    }
  }
  for (uint digit = thread; digit < digits; digit += group_size) seen[digit] = 0u;
  barrier();

  [[unroll]] for (uint item = 0u; item < items; ++item) {
    if (quad_start(tile, item / 4u) + item % 4u < size) atomicAdd(seen[digit_of(keys[item / 4u][item % 4u])], 1u);
  }
  barrier();

  for (uint digit = thread; digit <= digit_mask; digit += group_size) {
    tile_counts.at[digit * row_words + tile] = seen[digit];
  }
}
