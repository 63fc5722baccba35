#version 460
// One workgroup ranks the blocks, works out each table's traffic, and takes the new counts. A rehearsal only reports
// them, with each table as large as it gets on the way.

#define BLOCKS_QUALIFIER coherent
#include "ecs/population/group_sums.glsl"
#include "ecs/population/ranks.glsl"

void rank_blocks() {
  Blocks blocks = Blocks(plan.blocks);
  const uint share = (block_count + group_size - 1u) / group_size;
  const uint first = min(gl_LocalInvocationID.x * share, block_count);
  const uint end = min(first + share, block_count);
  uint own = 0u;
  for (uint i = first; i < end; ++i) own += blocks.at[i];
  uint total;
  uint rank = sum_before(own, total);
  for (uint i = first; i < end; ++i) {
    const uint count = blocks.at[i];
    blocks.at[i] = rank;
    rank += count;
  }
  if (gl_LocalInvocationID.x == 0u) blocks.at[block_count] = total;
  memoryBarrierBuffer();
  barrier();
}

uint marks_in(Lane lane) { return rank_of(lane.end) - rank_of(lane.first); }

Closing closing_of(Lane gaps, uint size) {
  const uint first_rank = rank_of(gaps.first);
  const uint end_rank = rank_of(gaps.end);
  const uint left = size - (end_rank - first_rank);
  const uint tail_rank = rank_of(min(gaps.first + left, gaps.end));
  return Closing(first_rank, left, tail_rank, end_rank - tail_rank);
}

// Returns the table's new size.
uint count_traffic(uint number, uint size) {
  const Table table = plan.tables.at[number];
  if ((phases & arrivals) != 0u) {
    const Lane births = table.births != none ? Lane(table.births, table.births + plan.positions) : Lane(0u, 0u);
    const uint born = marks_in(births);
    scratch.traffic[number].before = size;
    scratch.traffic[number].births = born;
    scratch.traffic[number].first_birth_rank = rank_of(births.first);
    scratch.traffic[number].first_mover_rank = rank_of(table.movers.first);
    size += born + marks_in(table.movers);
    if ((phases & rehearsal) != 0u) return size;
    const Closing closing = closing_of(table.gaps[0], size);
    scratch.traffic[number].closing[0] = closing;
    size = closing.size;
  }
  if ((phases & deaths) == 0u) return size;
  const Closing closing = closing_of(table.gaps[1], size);
  scratch.traffic[number].closing[1] = closing;
  return closing.size;
}

void count_slots() {
  Counts counts = Counts(plan.counts);
  uint free_count = counts.free_count;
  uint used = counts.used;
  if ((phases & arrivals) != 0u) {
    scratch.free_before = free_count;
    scratch.used_before = used;
    const uint births = rank_of(plan.positions);
    used += births - min(births, free_count);
    free_count -= min(births, free_count);
  }
  const uint lowest_free = min(counts.lowest_free, free_count);
  if ((phases & deaths) != 0u) free_count += marks_in(plan.gaps[1]);
  scratch.free_after = free_count;
  report.free_count = free_count;
  report.used = used;
  report.worn = counts.worn;
  report.needs_host = scratch.needs_host;
  report.stamp = report_stamp;
  scratch.needs_host = 0u;
  if ((phases & rehearsal) != 0u) return;
  counts.free_count = free_count;
  counts.used = used;
  counts.lowest_free = lowest_free;
}

void size_passes() {
  if ((phases & arrivals) != 0u) {
    scratch.movers = size_for(marks_in(plan.movers));
    scratch.first_mover_rank = rank_of(plan.movers.first);
    scratch.gaps[0] = size_for(marks_in(plan.gaps[0]));
    scratch.first_gap_ranks[0] = rank_of(plan.gaps[0].first);
  }
  if ((phases & deaths) != 0u) {
    scratch.gaps[1] = size_for(marks_in(plan.gaps[1]));
    scratch.first_gap_ranks[1] = rank_of(plan.gaps[1].first);
  }
}

void main() {
  rank_blocks();
  // Invocations that are far apart take these, so that their waits for memory overlap.
  if (gl_LocalInvocationID.x == 64u) count_slots();
  if (gl_LocalInvocationID.x == 96u) size_passes();
  for (uint lent = gl_LocalInvocationID.x; lent < plan.lent_count; lent += group_size) {
    const uint table = ThrongWords(plan.table_by_lent).at[lent];
    uint size = Counts(plan.counts).sizes[lent];
    if (table != none) size = count_traffic(table, size);
    report.sizes[lent] = size;
    if ((phases & rehearsal) == 0u) Counts(plan.counts).sizes[lent] = size;
  }
}
