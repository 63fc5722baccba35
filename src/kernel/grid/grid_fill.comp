// Puts each bucket in the order of rows, and copies those to the grid. An invocation takes one label. It also clears
// the counts for the next build.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "kernel/grid/build.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer LabelQuads { uvec4 at[]; };

uint labels_below(uint label, Range range) {
  uvec4 below = uvec4(0u);
  for (uint start = range.first & ~3u; start < range.end; start += 4u) {
    const uvec4 inside = uvec4(lessThan(start - range.first + uvec4(0u, 1u, 2u, 3u), uvec4(range.end - range.first)));
    below += inside & uvec4(lessThan(LabelQuads(labels).at[start / 4u], uvec4(label)));
  }
  return below.x + below.y + below.z + below.w;
}

// A component of narrow fields can start at any byte. The bytes that follow it in its last word are arbitrary.
void copy_value(uvec2 from, uint size, uint first_word) {
  ThrongWords words = ThrongWords(uvec2(from.x & ~3u, from.y));
  const uint skipped = from.x & 3u;
  for (uint i = 0u; i * 4u < size; ++i) {
    uint word = words.at[i];
    if (skipped != 0u)
      word = word >> skipped * 8u | words.at[min(i + 1u, (skipped + size - 1u) / 4u)] << 32u - skipped * 8u;
    values.at[first_word + i] = word;
  }
}

void copy_values(uint number, uint row, uint point) {
  Addresses pages = after_chunks(size_count + (number + 1u) * carried_count);
  for (uint i = 0u; i < carried_count; ++i) {
    ThrongWords slot = ThrongWords(after_chunks(size_count + i));
    copy_value(throng_offset(pages.at[i], row * slot.at[0]), slot.at[0], (point * value_stride + slot.at[1]) / 4u);
  }
}

void main() {
  const uint index = throng_group() * group_size + gl_LocalInvocationID.x;
  if (index >= most_rows) return;
  ThrongWords places = ranks;
  const uint bucket_bits = table.cells.bucket_bits;
  if (index >= table.starts[(1u << bucket_bits) + most_rows / rows_per_spare_bucket + 1u]) {
    places.at[index] = 0u;
    return;
  }
  const uint label = labels.at[index];
  const uint number = label >> row_bits;
  const uint in_chunk = label - (number << row_bits);
  const Chunk chunk = chunks.at[number];
  const Row row = row_of(chunk, number, in_chunk);
  const uvec2 entity = ThrongGridEntities(chunk.entities).at[in_chunk];

  const uint bucket = bucket_of(row, bucket_bits);
  Range range = range_of(bucket);
  if (index == range.first) counts.at[bucket] = 0u;
  if (is_crowded(range)) {
    const uint part = part_of(row, range);
    part_counts.at[part] = 0u;
    range = range_of_part(part, range);
  }
  const uint point = range.first + labels_below(label, range);
  points.at[point] = uvec4(row.key, tag_of(row));
  entities.at[point] = entity;
  places.at[point] = chunk.first_place + in_chunk;
  copy_values(number, in_chunk, point);
}
