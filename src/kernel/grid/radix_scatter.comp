// Moves each pair of a tile to its place. In each round the invocations that hold a digit set their bits in that
// digit's mask, and the bits below an invocation's own are its rank, whatever order they were set in.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "kernel/grid/radix.glsl"

const uint mask_words = digits / 32;

shared uint holders[mask_words][digits];
shared uint next_place[digits];

void main() {
  const uint tile = throng_group();
  if (tile >= tile_count()) return;
  const uint thread = gl_LocalInvocationID.x;
  const uint own_word = thread / 32;
  const uint own_bit = 1u << thread % 32;
  uint place = sum_before(totals.at[thread]) + counts.at[thread * tile_count() + tile];

  for (uint turn = 0; turn < rounds; ++turn) {
    const uint index = tile * tile_pairs + turn * digits + thread;
    const uvec2 pair = from.at[min(index, count - 1)];
    const uint digit = digit_of(pair);
    for (uint word = 0; word < mask_words; ++word) holders[word][thread] = 0u;
    next_place[thread] = place;
    barrier();

    if (index < count) atomicOr(holders[own_word][digit], own_bit);
    barrier();

    uint rank = 0u;
    for (uint word = 0; word < mask_words; ++word) {
      const uint earlier = word < own_word ? ~0u : word == own_word ? own_bit - 1u : 0u;
      rank += bitCount(holders[word][digit] & earlier);
      place += bitCount(holders[word][thread]);
    }
    if (index < count) to.at[next_place[digit] + rank] = pair;
    barrier();
  }
}
