// What the steps of a grid's build share. A row's *ordinal* is its number when the chunks are laid end to end.
#include "throng/gpu/gpu.glsl"

#include "kernel/grid/cells.glsl"

const uint group_size = 128;

layout(local_size_x = group_size) in;

struct Chunk {
  uvec2 keys;
  uvec2 entities;
  uint first_place;
  uint first_ordinal;
};

layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Chunks { Chunk at[]; };

layout(push_constant, scalar) uniform Arguments {
  Chunks chunks;
  ThrongWords buckets;  // Each row's, with its ordinal: in the rows' order, and after the sort in the grid's.
  ThrongWords ordinals;
  ThrongGridPoints points;
  ThrongGridEntities entities;
  ThrongWords starts;
  ThrongWords places;
  ThrongCells cells;
  uint chunk_count;
  uint count;
  uint stride;
};

uint invocation() { return throng_group() * group_size + gl_LocalInvocationID.x; }

uint chunk_with(uint ordinal) {
  uint found = 0u;
  for (uint left = chunk_count; left > 1u; left -= left / 2) {
    if (chunks.at[found + left / 2].first_ordinal <= ordinal) found += left / 2;
  }
  return found;
}

uvec3 key_bits(Chunk chunk, uint row) {
  ThrongWords key = ThrongWords(throng_offset(chunk.keys, row * stride));
  uvec3 bits = uvec3(key.at[0], key.at[1], 0u);
  if (cells.dimensions == 3u) bits.z = key.at[2];
  return bits;
}
