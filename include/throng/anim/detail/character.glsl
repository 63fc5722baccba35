// Reaches the rows that src/anim/character_row.hpp declares. The layout is not promised to other shaders.
#ifndef THRONG_ANIM_CHARACTER_GLSL
#define THRONG_ANIM_CHARACTER_GLSL

#include "throng/db/table.glsl"

// A quad is 16 bytes and a pair 8, each aligned to its size so that it is one load.
layout(buffer_reference, std430, buffer_reference_align = 16) buffer ThrongDetailQuads { uvec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer ThrongDetailPairs { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer ThrongDetailConstantQuads { uvec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer ThrongDetailConstantPairs { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer ThrongDetailConstantWords { uint at[]; };

const uint throng_detail_page_shift = 10u;
const uint throng_detail_row_bytes = 160u;
const uint throng_detail_placement_quad = 6u;
const uint throng_detail_birth_quad = 9u;

uint throng_detail_word(uvec2 address, uint word) { return ThrongDetailConstantWords(address).at[word]; }
uvec2 throng_detail_pair(uvec2 address, uint pair) { return ThrongDetailConstantPairs(address).at[pair]; }
uvec4 throng_detail_words(uvec2 address, uint quad) { return ThrongDetailConstantQuads(address).at[quad]; }
vec4 throng_detail_quad(uvec2 address, uint quad) { return uintBitsToFloat(throng_detail_words(address, quad)); }

// An affine matrix is a mat3x4 that holds its rows.
mat3x4 throng_detail_rows(uvec2 address, uint first, uint stride) {
  return mat3x4(throng_detail_quad(address, first), throng_detail_quad(address, first + stride),
                throng_detail_quad(address, first + 2u * stride));
}

bool throng_detail_lives(uvec2 characters, uint row) {
  const ThrongTable table = ThrongTable(characters, throng_detail_page_shift, throng_detail_row_bytes);
  return !throng_is_null(throng_find_live(table, row));
}

uvec2 throng_detail_character(uvec2 characters, uint row) {
  return throng_resident_row(characters, row, throng_detail_page_shift, throng_detail_row_bytes);
}

#endif
