// What the three steps of a radix sort's pass share. A pass orders the keys by one *digit* of up to eight bits.
#include "compute/tile.glsl"

layout(constant_id = 1) const uint has_values = 0;

const uint digits = 256;

// `SortArguments` in sort.cpp.
layout(push_constant, scalar) uniform Arguments {
  Count count;
  Quads from_keys;
  Quads from_values;
  Quads to_keys;
  Quads to_values;
  ThrongWords totals;       // By digit.
  ThrongWords tile_counts;  // A row for each digit, with a word for each tile.
  uint row_words;           // A multiple of 4.
  uint flip;                // The bits to invert so that keys order as unsigned integers,
  uint flip_if_negative;    // and those to invert as well if the top bit is set.
  uint shift;
  uint digit_mask;
  uint copies;
  uint is_scanned;  // Whether sort_offsets.comp runs. If not, the scatter adds up the counts itself.
};

// Read once, so that unrolled loops do not repeat the loads.
uvec4 digit_rule = uvec4(flip, flip_if_negative, shift, digit_mask);

uint digit_of(uint key) {
  return (key ^ digit_rule.x ^ (uint(int(key) >> 31) & digit_rule.y)) >> digit_rule.z & digit_rule.w;
}
