// Puts each row's label in its bucket. The rows of crowded buckets are counted again instead, by part, and a second
// round puts them in those.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "kernel/grid/build.glsl"

layout(constant_id = 0) const bool is_second_round = false;

void main() {
  if (is_second_round && table.has_crowds == 0u) return;
  Row row;
  if (!find_own_row(row)) return;
  const uint rank = ranks.at[row.ordinal];
  const Range bucket = range_of(bucket_of(row, table.cells.bucket_bits));
  if (!is_crowded(bucket)) {
    if (!is_second_round) labels.at[bucket.first + rank] = row.label;
  } else if (is_second_round) {
    labels.at[range_of_part(part_of(row, bucket), bucket).first + rank] = row.label;
  } else {
    ranks.at[row.ordinal] = atomicAdd(part_counts.at[part_of(row, bucket)], 1u);
    if (rank == 0u) table.has_crowds = 1u;
  }
}
