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

#endif
