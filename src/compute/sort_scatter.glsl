// Moves each key of a tile, and its value, to its place. The tile is first sorted in shared memory, so that keys with
// the same digit leave as one run.
//
// A *team* of 16 invocations ranks a strip of 256 consecutive keys, 16 at a turn. Teams are a matter of numbering, and
// need not match the device's subgroups.
//
// The including file defines ITEM_LOOP as `unroll` or `dont_unroll`.
#include "compute/group_scan.glsl"
#include "compute/sort.glsl"

const uint team_size = 16;
const uint teams = group_size / team_size;
// Odd, so that teams with the same digit use different banks.
const uint team_words = digits + 1u;

// First a *tally* for each team and digit: a count in the high half, and in the low half a bit for each member that
// holds the digit in this turn. Then each tally's first place in the sorted tile. Then the sorted keys, and the values.
shared uint table[teams * team_words];
// For each digit, what turns a place in the sorted tile into one in the output.
shared uint output_offsets[digits];

// How many keys of the strip come before this one with the same digit. The members' bits give their order, whatever
// order the atomics ran in.
uint rank_in_strip(uint tally, uint member) {
  atomicAdd(table[tally], 0x10000u | 1u << member);
  barrier();
  const uint word = table[tally];
  const uint holders = word & 0xffffu;
  barrier();
  // The last holder clears the bits. Additions commute, so the next turn's need not wait for this one.
  if (holders >> member == 1u) atomicAdd(table[tally], -holders);
  return (word >> 16) - bitCount(holders >> member);
}

// The smallest workgroup has an invocation for every two digits. One that is past `digit_mask` is idle.
uint own_digit(uint which) { return which * group_size + gl_LocalInvocationID.x; }

// How many keys have this digit: in all the tiles, and in those before `tile`.
uvec2 digit_counts(uint digit, uint tile, uint tiles) {
  if (is_scanned != 0u) return uvec2(totals.at[digit], tile_counts.at[digit * row_words + tile]);
  uvec2 counts = uvec2(0u);
  for (uint start = 0u; start < tiles; start += 4u) {
    const uvec4 quad = Quads(tile_counts).at[(digit * row_words + start) / 4u];
    counts.x += sum_of(mix(uvec4(0u), quad, are_below(start, tiles)));
    counts.y += sum_of(mix(uvec4(0u), quad, are_below(start, tile)));
  }
  return counts;
}

// Turns the tallies into places, and fills in `output_offsets`. The arguments are of this invocation's two digits.
void place_digits(uvec2 in_all_tiles, uvec2 in_earlier_tiles) {
  uvec2 in_tile = uvec2(0u);
  [[ITEM_LOOP]] for (uint which = 0u; which < 2u; ++which) {
    const uint digit = own_digit(which);
    if (digit <= digit_mask) {
      for (uint team = 0u; team < teams; ++team) in_tile[which] += table[team * team_words + digit] >> 16;
    }
  }
  uvec4 sums;
  uvec4 before = sums_before(uvec4(in_tile, in_all_tiles), sums);
  before.yw += sums.xz;
  [[ITEM_LOOP]] for (uint which = 0u; which < 2u; ++which) {
    const uint digit = own_digit(which);
    if (digit <= digit_mask) {
      uint place = before[which];
      output_offsets[digit] = before[2u + which] + in_earlier_tiles[which] - place;
      for (uint team = 0u; team < teams; ++team) {
        const uint in_strip = table[team * team_words + digit] >> 16;
        table[team * team_words + digit] = place;
        place += in_strip;
      }
    }
  }
}

void main() {
  const uint tile = throng_group();
  const uint first = tile * tile_size;
  const uint end = value_of(count);
  if (first >= end) return;
  const uint thread = gl_LocalInvocationID.x;
  const uint team = thread / team_size;
  const uint member = thread % team_size;
  const uint own_first = first + team * team_size * items + member;

  uint keys[items];
  [[ITEM_LOOP]] for (uint item = 0u; item < items; ++item) {
    keys[item] = ThrongWords(from_keys).at[min(own_first + item * team_size, end - 1u)];
  }
  uvec2 in_all_tiles = uvec2(0u);
  uvec2 in_earlier_tiles = uvec2(0u);
  [[ITEM_LOOP]] for (uint which = 0u; which < 2u; ++which) {
    const uint digit = own_digit(which);
    if (digit <= digit_mask) {
      const uvec2 counts = digit_counts(digit, tile, divide_up(end, tile_size));
      in_all_tiles[which] = counts.x;
      in_earlier_tiles[which] = counts.y;
    }
  }
  [[ITEM_LOOP]] for (uint item = 0u; item < items; ++item)
    table[team * team_words + item * team_size + member] = 0u;
  barrier();

  // Each holds its key's tally and rank, until it is a place. Items past the end take the last digit, and so come last.
  uint places[items];
  [[ITEM_LOOP]] for (uint item = 0u; item < items; ++item) {
    const uint tally = team * team_words + (own_first + item * team_size < end ? digit_of(keys[item]) : digit_mask);
    places[item] = tally << 16 | rank_in_strip(tally, member);
  }
  barrier();

  place_digits(in_all_tiles, in_earlier_tiles);
  barrier();

  [[ITEM_LOOP]] for (uint item = 0u; item < items; ++item) {
    places[item] = table[places[item] >> 16] + (places[item] & 0xffffu);
  }
  barrier();

  uint values[items];
  [[ITEM_LOOP]] for (uint item = 0u; item < items; ++item) {
    table[places[item]] = keys[item];
    values[item] = has_values != 0u ? ThrongWords(from_values).at[min(own_first + item * team_size, end - 1u)] : 0u;
  }
  barrier();

  uint targets[items];
  [[ITEM_LOOP]] for (uint item = 0u; item < items; ++item) {
    const uint place = item * group_size + thread;
    const uint key = table[place];
    targets[item] = output_offsets[digit_of(key)] + place;
    if (first + place < end) ThrongWords(to_keys).at[targets[item]] = key;
  }
  if (has_values == 0u) return;
  barrier();

  [[ITEM_LOOP]] for (uint item = 0u; item < items; ++item)
    table[places[item]] = values[item];
  barrier();

  [[ITEM_LOOP]] for (uint item = 0u; item < items; ++item) {
    const uint place = item * group_size + thread;
    if (first + place < end) ThrongWords(to_values).at[targets[item]] = table[place];
  }
}
