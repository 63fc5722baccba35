// Marks are one long row of bits, cut into lanes. A bit's *rank* is the number of marks before it. `count` moves each
// word of marks to `plan.ranks`, beside its rank within its block, and `sum` gives each block its own.
#include "ecs/population/plan.glsl"

#ifndef BLOCKS_QUALIFIER
#define BLOCKS_QUALIFIER
#endif
layout(buffer_reference, scalar, buffer_reference_align = 4) BLOCKS_QUALIFIER buffer Blocks { uint at[]; };

const uint block_words = 1024u;

void mark(uint bit) { atomicOr(ThrongWords(plan.marks).at[bit / 32u], 1u << bit % 32u); }

// A word of marks, and its rank. Those of an empty block are not written.
uvec2 ranked_word(uint word) {
  Blocks blocks = Blocks(plan.blocks);
  const uint before = blocks.at[word / block_words];
  const uvec2 ranked = plan.ranks.at[word];
  return blocks.at[word / block_words + 1u] != before ? uvec2(ranked.x, before + ranked.y) : uvec2(0u, before);
}

uint rank_of(uint bit) {
  const uvec2 word = ranked_word(bit / 32u);
  return word.y + uint(bitCount(word.x & (1u << bit % 32u) - 1u));
}

bool is_marked(uint bit) { return (ranked_word(bit / 32u).x >> bit % 32u & 1u) != 0u; }

// The mark of that rank, which is in the lane.
uint mark_of(uint rank, Lane lane) {
  Blocks blocks = Blocks(plan.blocks);
  uint block = lane.first / 32u / block_words;
  for (uint left = (lane.end - 1u) / 32u / block_words - block + 1u; left > 1u; left -= left / 2u)
    block += blocks.at[block + left / 2u] <= rank ? left / 2u : 0u;
  uint rest = rank - blocks.at[block];
  uint word = block * block_words;
  for (uint step = block_words / 2u; step != 0u; step /= 2u) word += plan.ranks.at[word + step].y <= rest ? step : 0u;
  const uvec2 found = plan.ranks.at[word];
  rest -= found.y;
  uint bit = 0u;
  for (uint step = 16u; step != 0u; step /= 2u)
    bit += uint(bitCount(found.x & (1u << bit + step) - 1u)) <= rest ? step : 0u;
  return word * 32u + bit;
}
