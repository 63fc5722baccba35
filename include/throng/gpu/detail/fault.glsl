// Reports a failed check to the host, which throws it. src/gpu/commands/fault_log.hpp reads what this writes.
#ifndef THRONG_FAULT_GLSL
#define THRONG_FAULT_GLSL

#include "throng/gpu/gpu.glsl"

// `source` is a FaultSource's address, and `site` the number of one of its sites. The first report is kept. The record
// is in host memory, so this is for the failing path alone.
void throng_report_fault(uvec2 source, uint site, uvec4 words) {
  ThrongWords record = ThrongWords(source);
  if (record.at[0] != 0u || atomicCompSwap(record.at[0], 0u, site + 1u) != 0u) return;
  record.at[1] = words.x;
  record.at[2] = words.y;
  record.at[3] = words.z;
  record.at[4] = words.w;
}

// The same for a dispatch whose rows have an order, of which the first that fails is reported whatever the timing.
// `run` is not zero, and differs from one run to the next. Each row that is the first so far leaves a candidate.
void throng_report_row_fault(uvec2 source, uint run, uint row, uint site, uvec4 words) {
  ThrongWords record = ThrongWords(source);
  if (record.at[6] > ~row) return;
  const uint owner = atomicCompSwap(record.at[5], 0u, run);
  if (owner == 0u) throng_report_fault(source, site, words);
  if ((owner != 0u && owner != run) || atomicMax(record.at[6], ~row) > ~row) return;
  const uint at = 8u + atomicAdd(record.at[7], 1u) % 128u * 6u;
  record.at[at] = ~row;
  record.at[at + 1u] = site + 1u;
  record.at[at + 2u] = words.x;
  record.at[at + 3u] = words.y;
  record.at[at + 4u] = words.z;
  record.at[at + 5u] = words.w;
}

#endif
