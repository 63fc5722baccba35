// What every shader of this layer starts from. A workgroup takes one *tile* of consecutive elements, 16 an invocation.
#ifndef THRONG_COMPUTE_TILE_GLSL
#define THRONG_COMPUTE_TILE_GLSL

#extension GL_EXT_control_flow_attributes : require
#include "throng/gpu/gpu.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint group_size = 128;

const uint items = 16;
const uint quads = items / 4;
const uint tile_size = items * group_size;

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer Quads { uvec4 at[]; };

// `ShaderCount` in operands.hpp.
struct Count {
  uvec2 word;
  uint on_device;
  uint limit;
};

uint value_of(Count count) {
  uint value = count.limit;
  if (count.on_device != 0u) value = min(value, ThrongWords(count.word).at[0]);
  return value;
}

uint divide_up(uint value, uint divisor) { return (value + divisor - 1u) / divisor; }

// The index of the first element of one of this invocation's quads. Neighbouring invocations take neighbouring quads,
// so that their loads and stores coalesce.
uint quad_start(uint tile, uint quad) { return tile * tile_size + 4u * (quad * group_size + gl_LocalInvocationID.x); }

bvec4 are_below(uint start, uint end) { return lessThan(start + uvec4(0u, 1u, 2u, 3u), uvec4(end)); }

// Elements from `end` on are arbitrary. There is no branch, so that all of an invocation's loads are in flight at once.
// The last quad may reach past a buffer's size, but not past its allocation, which is a multiple of 256 bytes.
uvec4 load_quad(Quads from, uint start, uint end) { return from.at[min(start, max(end, 1u) - 1u) / 4u]; }

// Leaves the elements from `end` on alone.
void store_quad(Quads to, uint start, uint end, uvec4 quad) {
  if (start + 4u <= end) {
    to.at[start / 4u] = quad;
  } else if (start < end) {
    ThrongWords words = ThrongWords(to);
    words.at[start] = quad.x;
    if (start + 1u < end) words.at[start + 1u] = quad.y;
    if (start + 2u < end) words.at[start + 2u] = quad.z;
  }
}

#endif
