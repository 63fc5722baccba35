// Fills the grid from the sorted rows. An invocation takes one point and one bucket.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "kernel/grid/build.glsl"

void copy_point(uint index) {
  const uint ordinal = ordinals.at[index];
  const Chunk chunk = chunks.at[chunk_with(ordinal)];
  const uint row = ordinal - chunk.first_ordinal;
  const uvec3 bits = key_bits(chunk, row);
  const uvec3 cell = throng_cell_of(cells, uintBitsToFloat(bits));
  points.at[index] = uvec4(bits, throng_tag_of(cell.y, cell.z));
  entities.at[index] = ThrongGridEntities(chunk.entities).at[row];
  places.at[index] = chunk.first_place + row;
}

// By a search, so that neither a crowded bucket nor a long stretch of empty ones gives an invocation a long loop.
uint rows_before(uint bucket) {
  uint low = 0u;
  uint high = count;
  while (low < high) {
    const uint middle = (low + high) / 2;
    if (buckets.at[middle] < bucket) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void main() {
  const uint index = invocation();
  if (index < count) copy_point(index);
  if (index <= 1u << cells.bucket_bits) starts.at[index] = rows_before(index);
}
