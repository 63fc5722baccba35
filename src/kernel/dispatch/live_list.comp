#version 460
// Makes a system's work list from the host's, which has the chunks up to each archetype's bound, and the true sizes.
// The result is as the host would have made it, with empty items after its end.

#include "throng/gpu/gpu.glsl"

layout(local_size_x = 128) in;

// One archetype's items in the host's list.
struct Stretch {
  uvec2 size_at;  // Where its size is, which may be the next member.
  uint size;
  uint first_item;
  uint items;
  uint chunk_shift;
};

layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Stretches { Stretch at[]; };

layout(push_constant, scalar) uniform Push {
  ThrongWords from;
  ThrongWords to;
  ThrongWords header;  // `LiveList::Header`.
  Stretches stretches;
  uint stretch_count;
  uint items;
  uint item_words;
  uint numbers;  // Of chunks. The item of each follows the items.
};

struct Live {
  uint item;  // Where it goes.
  uint count;
  uint first_ordinal;
  uint all_items;
  uint all_rows;
  uint longest;
};

Live find(uint item) {
  Live live = Live(0u, 0u, 0u, 0u, 0u, 0u);
  for (uint i = 0u; i < stretch_count; ++i) {
    // Lavapipe makes loads that all rows share even in the turn that leaves the loop.
    const Stretch stretch = stretches.at[min(i, stretch_count - 1u)];
    const uint chunk_rows = 1u << stretch.chunk_shift;
    const uint size = ThrongWords(stretch.size_at).at[0];
    const uint used = size + chunk_rows - 1u >> stretch.chunk_shift;
    const uint page = item - stretch.first_item;
    if (page < used) {
      live.item = live.all_items + page;
      live.count = min(size - page * chunk_rows, chunk_rows);
      live.first_ordinal = live.all_rows + page * chunk_rows;
    } else if (page < stretch.items) {
      live.item = item - live.all_items - used;
    }
    live.all_items += used;
    live.all_rows += size;
    live.longest = max(live.longest, min(size, chunk_rows));
  }
  if (live.count == 0u) live.item += live.all_items;
  return live;
}

void main() {
  const uint at = throng_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
  if (at < numbers) {
    const uint item = from.at[items * item_words + at];
    to.at[items * item_words + at] = item != ~0u ? find(item).item : ~0u;
  }
  if (at >= items) return;
  const Live live = find(at);
  to.at[live.item * item_words] = live.count;
  to.at[live.item * item_words + 1u] = live.first_ordinal;
  for (uint i = 2u; i < item_words; ++i) to.at[live.item * item_words + i] = from.at[at * item_words + i];
  if (at != 0u) return;

  const uint shift = uint(findMSB((max(live.longest, 1u) + 127u) / 128u - 1u) + 1);
  const uint groups = live.all_items << shift;
  const uint height = max((groups + 65534u) / 65535u, 1u);
  header.at[0] = (groups + height - 1u) / height;
  header.at[1] = height;
  header.at[2] = 1u;
  header.at[3] = groups;
  header.at[4] = live.all_rows;
  header.at[5] = live.all_items;
  header.at[7] = shift;
}
