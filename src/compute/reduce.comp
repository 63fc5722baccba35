// Folds each tile of a level into a word of the level above. The order is fixed, so a float sum is too.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute/level.glsl"

// `ReduceOp` and `ElementType` in algorithms.hpp.
layout(constant_id = 1) const uint op = 0;
layout(constant_id = 2) const uint type = 0;
const uint op_sum = 0, op_min = 1;
const uint type_int = 1, type_float = 2;

const uint infinity = 0x7f800000u;
const uint sign_bit = 0x80000000u;
const uint folders = 16;

shared uint shares[group_size];

uint identity() {
  if (op == op_sum) return 0u;
  if (type == type_float) return op == op_min ? infinity : infinity | sign_bit;
  return (op == op_min ? ~0u : 0u) ^ (type == type_int ? sign_bit : 0u);
}

// A word that orders as an unsigned integer as the element does in its own type.
uint rank_of(uint element) {
  if (type == type_float) return element ^ (uint(int(element) >> 31) | sign_bit);
  return type == type_int ? element ^ sign_bit : element;
}

uint fold(uint a, uint b) {
  if (op != op_sum) return (rank_of(a) < rank_of(b)) == (op == op_min) ? a : b;
  if (type != type_float) return a + b;
  precise float sum = uintBitsToFloat(a) + uintBitsToFloat(b);
  return floatBitsToUint(sum);
}

void main() {
  const uint tile = throng_group();
  const uint size = level_size();
  if (is_spare(tile, size)) return;
  const uint thread = gl_LocalInvocationID.x;

  uint share = identity();
  [[unroll]] for (uint quad = 0u; quad < quads; ++quad) {
    const uint start = quad_start(tile, quad);
    uvec4 own = mix(uvec4(identity()), min(load_quad(from, start, size), ceiling), are_below(start, size));
    // By bits, because a compiler may assume that no float is a NaN.
    if (type == type_float && op != op_sum) {
      own = mix(own, uvec4(identity()), greaterThan(own & ~sign_bit, uvec4(infinity)));
    }
    share = fold(share, fold(fold(own.x, own.y), fold(own.z, own.w)));
  }
  shares[thread] = share;
  barrier();

  if (thread < folders) {
    for (uint turn = 1u; turn < group_size / folders; ++turn) share = fold(share, shares[turn * folders + thread]);
    shares[thread] = share;
  }
  barrier();

  if (thread == 0u) {
    [[unroll]] for (uint other = 1u; other < folders; ++other)
      share = fold(share, shares[other]);
    above.at[tile] = share;
  }
}
