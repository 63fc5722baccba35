// Tests one world's `Condition` at the end of a tick. See stop_check.hpp.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "throng/gpu/gpu.glsl"

layout(local_size_x = 1) in;

layout(push_constant, scalar) uniform Arguments {
  uvec2 number;
  uvec2 verdict;  // A `Verdict` on the device,
  uvec2 report;   // and its copy on the host.
  uint flip;
  uint flip_if_negative;
  uint first;
  uint last;
  uint outside;
};

void main() {
  const uint bits = ThrongWords(number).at[0];
  const uint key = bits ^ (bits >= 0x80000000u ? flip_if_negative : flip);
  const uint stopped = uint(key >= first && key <= last) ^ outside;
  const uint tests = ThrongWords(verdict).at[1] + 1u;
  ThrongWords(verdict).at[0] = stopped;
  ThrongWords(verdict).at[1] = tests;
  ThrongWords(report).at[0] = stopped;
  ThrongWords(report).at[1] = tests;
}
