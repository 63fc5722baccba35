// The arguments of a step of a scan, a compaction or a reduction. Those work on *levels*: the first is the job's
// elements, each of the others has a word for each tile of the one below, and the top one is a single tile.
#include "compute/tile.glsl"

// `LevelArguments` in scan.cpp.
layout(push_constant, scalar) uniform Arguments {
  Count count;
  Quads from;
  Quads to;
  Quads values;
  ThrongWords above;  // The next level, or at the top the word for the result.
  uint span;          // How many of the job's elements one of this level stands for.
  uint ceiling;       // 1 where the elements are flags.
  uint gives_total;
};

uint level_size() { return divide_up(value_of(count), span); }

// The first tile runs even with no elements, since it may have a result to write.
bool is_spare(uint tile, uint size) { return tile != 0u && tile * tile_size >= size; }

// The sum of the tiles before this one, once the level above has been scanned.
uint carry_into(uint tile) { return tile == 0u ? 0u : above.at[tile]; }

void give_total(uint total) {
  if (gives_total != 0u && gl_LocalInvocationID.x == 0u) above.at[0] = total;
}
