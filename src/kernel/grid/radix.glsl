// What the three steps of a radix sort's pass share. A workgroup has an invocation for each value of a digit.
#include "throng/gpu/gpu.glsl"

const uint digits = 128;
const uint rounds = 8;
const uint tile_pairs = rounds * digits;

layout(local_size_x = digits) in;

layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Pairs { uvec2 at[]; };

layout(push_constant, scalar) uniform Arguments {
  Pairs from;
  Pairs to;
  ThrongWords totals;  // By digit.
  ThrongWords counts;  // By digit, then by tile.
  uint count;
  uint shift;
};

uint tile_count() { return (count + tile_pairs - 1) / tile_pairs; }
uint digit_of(uvec2 pair) { return pair.x >> shift & (digits - 1); }

shared uint sums[digits];

// The sum of the values of the invocations before this one. All of the group must call it, and only once.
uint sum_before(uint value) {
  const uint thread = gl_LocalInvocationID.x;
  uint sum = value;
  for (uint reach = 1; reach < digits; reach *= 2) {
    sums[thread] = sum;
    barrier();
    if (thread >= reach) sum += sums[thread - reach];
    barrier();
  }
  return sum - value;
}
