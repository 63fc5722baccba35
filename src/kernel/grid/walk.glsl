// A search of a grid on the GPU. It finds what walk.cpp finds, in the same order. Needs gpu.glsl, cells.glsl and
// Entity.
//
// Invocations that run together find their neighbours at different points of the search, so taking turns between
// searching and the caller's loop body would leave most of them idle. Instead each tests a few hundred points at once,
// and queues the results as bit masks, which fit in registers.
#ifndef THRONG_GRID_WALK_GLSL
#define THRONG_GRID_WALK_GLSL

struct Neighbour {
  Entity entity;
  vec3 position;
};

struct Neighbour2 {
  Entity entity;
  vec2 position;
};

struct ThrongGrid {
  uvec2 points;
  uvec2 entities;
  uvec2 table;
  uvec2 values;
};

struct ThrongWalk {
  ThrongGrid grid;
  uint bucket_bits;
  vec3 centre;
  float limit;
  uint tag_mask;
  uvec3 low;  // The cells to visit.
  uvec3 size;
  uint y;  // The next line of them.
  uint z;
  uint tag;
  uint at;  // The points left in this line: up to `end`, then from zero to `wrapped`.
  uint end;
  uint wrapped;
  // A queue of pieces: the last of up to 32 points, and from that one back a bit for each that was found. Empty pieces
  // come last.
  uvec3 lasts[3];
  uvec3 masks[3];
  uint current;
};

const uint throng_walk_pieces = 9u;

ThrongWalk throng_within(ThrongGrid grid, vec3 centre, float radius) {
  const uvec3 empty[3] = uvec3[3](uvec3(0u), uvec3(0u), uvec3(0u));
  const ThrongCells cells = ThrongGridTable(grid.table).cells;
  ThrongWalk walk = ThrongWalk(grid, cells.bucket_bits, centre, 0.0, 0u, uvec3(0u), uvec3(0u), 0u, 0u, 0u, 0u, 0u, 0u,
                               empty, empty, 0u);
  const uint infinity = 0x7f800000u;
  const uint radius_bits = floatBitsToUint(radius) == 0x80000000u ? 0u : floatBitsToUint(radius);
  if (radius_bits > infinity || !throng_bits_are_finite(floatBitsToUint(centre))) return walk;

  const bool boundless = radius_bits >= floatBitsToUint(9223372036854775808.0);
  precise float limit = max(radius * radius, uintBitsToFloat(0x00800000u));
  walk.limit = boundless ? uintBitsToFloat(infinity) : limit;

  precise float reach = max(radius * 1.0009765625, 1e-18);
  precise vec3 least = centre - reach;
  precise vec3 most = centre + reach;
  const uvec3 low = throng_cell_of(cells, least);
  const uvec3 size = throng_cell_of(cells, most) - low + 1u;
  const uint buckets = 1u << cells.bucket_bits;
  if (boundless || float(size.x) * float(size.y) * float(size.z) >= float(buckets)) {
    walk.end = ThrongGridTable(grid.table).starts[buckets];
  } else {
    walk.low = low;
    walk.size = size;
    walk.tag_mask = ~0u;
  }
  return walk;
}

ThrongWalk throng_within(ThrongGrid grid, vec2 centre, float radius) {
  return throng_within(grid, vec3(centre, 0.0), radius);
}

bool throng_walk_has_points(ThrongWalk walk) {
  return walk.at != walk.end || walk.wrapped != 0u || walk.z != walk.size.z;
}

void throng_walk_next_run(inout ThrongWalk walk) {
  if (walk.wrapped != 0u) {
    walk.at = 0u;
    walk.end = walk.wrapped;
    walk.wrapped = 0u;
    return;
  }
  walk.tag = throng_tag_of(walk.low.y + walk.y, walk.low.z + walk.z);
  if (++walk.y == walk.size.y) {
    walk.y = 0u;
    ++walk.z;
  }
  ThrongGridTable table = ThrongGridTable(walk.grid.table);
  const uint buckets = 1u << walk.bucket_bits;
  const uint first = throng_bucket_of(walk.bucket_bits, walk.tag, walk.low.x);
  const uint last = first + walk.size.x;
  walk.at = table.starts[first];
  walk.end = table.starts[min(last, buckets)];
  if (last > buckets) walk.wrapped = table.starts[last - buckets];
}

uint throng_walk_test(ThrongWalk walk, uvec4 point, uint bit) {
  precise vec3 offset = uintBitsToFloat(point.xyz) - walk.centre;
  precise float square = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
  const bool near = square <= walk.limit;
  const bool in_line = ((point.w ^ walk.tag) & walk.tag_mask) == 0u;
  return near && in_line ? bit : 0u;
}

// Tests the next `count` points, up to 32, four at a time. The array is padded for the last four.
uint throng_walk_test_piece(ThrongWalk walk, uint count) {
  uint mask = 0u;
  for (uint done = 0u; done < count; done += 4u) {
    ThrongGridPoints four = ThrongGridPoints(throng_offset(walk.grid.points, (walk.at + done) * 16u));
    mask = mask << 4 | throng_walk_test(walk, four.at[0], 8u) | throng_walk_test(walk, four.at[1], 4u) |
           throng_walk_test(walk, four.at[2], 2u) | throng_walk_test(walk, four.at[3], 1u);
  }
  return mask >> (-count & 3u);
}

void throng_walk_shift(inout uvec3 queue[3], uint last) {
  queue[0] = uvec3(queue[0].yz, queue[1].x);
  queue[1] = uvec3(queue[1].yz, queue[2].x);
  queue[2] = uvec3(queue[2].yz, last);
}

// Drops the queue's first piece and adds a last.
void throng_walk_push(inout ThrongWalk walk, uint last, uint mask) {
  throng_walk_shift(walk.lasts, last);
  throng_walk_shift(walk.masks, mask);
}

void throng_walk_refill(inout ThrongWalk walk) {
  uint queued = 0u;
  while (queued < throng_walk_pieces && throng_walk_has_points(walk)) {
    if (walk.at == walk.end) throng_walk_next_run(walk);
    const uint count = min(walk.end - walk.at, 32u);
    const uint mask = throng_walk_test_piece(walk, count);
    walk.at += count;
    if (mask != 0u) {
      throng_walk_push(walk, walk.at - 1u, mask);
      ++queued;
    }
  }
  for (; queued != 0u && queued < throng_walk_pieces; ++queued) throng_walk_push(walk, 0u, 0u);
}

bool throng_next(inout ThrongWalk walk) {
  if (walk.masks[0].x == 0u) throng_walk_push(walk, 0u, 0u);
  if (walk.masks[0].x == 0u) throng_walk_refill(walk);
  const uint mask = walk.masks[0].x;
  const uint back = uint(findMSB(mask));
  walk.current = walk.lasts[0].x - back;
  walk.masks[0].x = mask & ~(1u << (back & 31u));
  return mask != 0u;
}

// The address of one of the components that the grid carries for the present result.
uvec2 throng_walk_slot(ThrongWalk walk, uint stride, uint offset) {
  return throng_offset(walk.grid.values, walk.current * stride + offset);
}

void throng_current(ThrongWalk walk, out Entity entity) {
  const uvec2 words = ThrongGridEntities(walk.grid.entities).at[walk.current];
  entity = Entity(words.x, words.y);
}

void throng_current(ThrongWalk walk, out Neighbour neighbour) {
  throng_current(walk, neighbour.entity);
  const uvec4 point = ThrongGridPoints(walk.grid.points).at[walk.current];
  neighbour.position = uintBitsToFloat(point.xyz);
}

void throng_current(ThrongWalk walk, out Neighbour2 neighbour) {
  Neighbour found;
  throng_current(walk, found);
  neighbour = Neighbour2(found.entity, found.position.xy);
}

#endif
