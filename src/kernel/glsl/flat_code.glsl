// What the GLSL of flat code calls. code_writer.cpp and expressions.cpp write those calls.

layout(buffer_reference, scalar, buffer_reference_align = 8) buffer ThrongPairs { uvec2 at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 16) buffer ThrongQuads { uvec4 at[]; };

uint throng_multiply_high(uint a, uint b) {
  uint high;
  uint low;
  umulExtended(a, b, high, low);
  return high;
}

// The bits of a float, with only its sign if the rest are less than `least`.
uint throng_flush(uint bits, uint least) { return mix(bits, bits & 0x80000000u, (bits & 0x7fffffffu) < least); }

// The same for a double.
uvec2 throng_flush(uvec2 bits, bool least_normal_too) {
  const uint size = bits.y & 0x7fffffffu;
  const bool is_tiny = size < 0x100000u || (least_normal_too && size == 0x100000u && bits.x == 0u);
  return mix(bits, uvec2(0u, bits.y & 0x80000000u), bvec2(is_tiny));
}

// One or two bytes at any address, with no need for a device that can load those.
uint throng_load_narrow(uvec2 at, int bits) {
  return bitfieldExtract(ThrongWords(uvec2(at.x & ~3u, at.y)).at[0], int(at.x & 3u) * 8, bits);
}

// The rest of the word may be other rows'.
void throng_store_narrow(uvec2 at, int bits, uint value) {
  ThrongWords word = ThrongWords(uvec2(at.x & ~3u, at.y));
  atomicAnd(word.at[0], bitfieldInsert(~0u, 0u, int(at.x & 3u) * 8, bits));
  atomicOr(word.at[0], bitfieldInsert(0u, value, int(at.x & 3u) * 8, bits));
}

// A zero that no compiler knows.
#define throng_hidden_zero() uint(gl_NumWorkGroups.x == 0u)

// Where a line of `size` words goes in a PrintBuffer, or zero.
uint throng_open_line(uvec2 lines, uint size, uint capacity) {
  if (!throng_active) return 0u;
  ThrongWords counts = ThrongWords(lines);
  const uint at = 3u + (counts.at[0] < capacity ? atomicAdd(counts.at[0], size) : capacity);
  if (at + size > capacity) {
    atomicAdd(counts.at[1], 1u);
    return 0u;
  }
  atomicMax(counts.at[2], at + size);
  return at;
}

// Whether lavapipe has begun to end loops early, as src/gpu/spirv/loop_probe.hpp describes. No compiler knows the
// number of turns, which is two.
bool throng_loops_are_cut() {
  uint turns = 0u;
  for (uint i = 0u; i < min(gl_NumWorkGroups.x, 1u) * 2u; ++i) ++turns;
  return turns != 2u;
}
