// Finds each row's bucket, for sorting.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "kernel/grid/build.glsl"

void main() {
  const uint ordinal = invocation();
  if (ordinal >= count) return;
  const Chunk chunk = chunks.at[chunk_with(ordinal)];
  const uvec3 bits = key_bits(chunk, ordinal - chunk.first_ordinal);
  const uvec3 cell = throng_cell_of(cells, uintBitsToFloat(bits));
  const uint bucket = throng_bucket_of(cells.bucket_bits, throng_tag_of(cell.y, cell.z), cell.x);
  buckets.at[ordinal] = throng_bits_are_finite(bits) ? bucket : 1u << cells.bucket_bits;
  ordinals.at[ordinal] = ordinal;
}
