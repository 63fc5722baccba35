// Copies runs of bytes from a packed array to addresses of any alignment. See byte_scatter.hpp.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "throng/gpu/gpu.glsl"

layout(local_size_x = 64) in;

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Runs { uvec4 at[]; };

layout(push_constant, scalar) uniform Arguments {
  uvec2 runs;
  ThrongWords source;
  uint count;
};

void main() {
  const uint which = throng_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
  // Every load is from a valid address, even where it is not needed: see mirror.glsl.
  const uvec4 run = Runs(runs).at[min(which, count - 1u)];
  if (which >= count) return;
  const uint lead = run.x % 4u;
  const uint bytes = run.w;
  ThrongWords target = ThrongWords(uvec2(run.x - lead, run.y));
  for (uint word = 0u; word * 4u < lead + bytes; ++word) {
    uint mask = 0u;
    uint value = 0u;
    for (uint lane = 0u; lane < 4u; ++lane) {
      const uint index = word * 4u + lane - lead;  // Before the run, it wraps round.
      const uint from = run.z + min(index, bytes - 1u);
      value |= (source.at[from / 4u] >> from % 4u * 8u & 0xFFu) << lane * 8u;
      mask |= index < bytes ? 0xFFu << lane * 8u : 0u;
    }
    // The word's other bytes may be another run's.
    atomicAnd(target.at[word], ~mask);
    atomicOr(target.at[word], value & mask);
  }
}
