// From the clock to each character's matrices and morph weights, in one dispatch.
//
// A workgroup takes a batch of consecutive rows. First an invocation for each layer works out its time and finds its
// keys. Then the batch is posed a few characters at a time, with an invocation for each node: it samples and blends in
// registers, the hierarchy is composed in shared memory as tiling.hpp describes, and the matrices are written.
#version 460

#include "throng/anim/detail/character.glsl"

layout(local_size_x_id = 0) in;  // At least an invocation for each layer of a batch.
layout(constant_id = 1) const bool own_curves = true;

const uint max_batch = 16u;
const uint max_layers = 4u;
const uint no_ancestor = 0xffu;
const uint no_link = ~0u;

layout(push_constant, scalar) uniform Push {
  uvec2 clock;
  uvec2 characters;
  uvec2 poses;
  uvec2 skeleton;
  uvec2 clips;  // Their addresses.
  uint first_row;
  uint end_row;
  uint batch;
  uint abreast;  // Characters that are posed at once.
  uint pose_page_shift;
  uint pose_bytes;
  uint tiles;
  uint tile_slots;
  uint morph_groups;
  uint matrix_count;
  // A quad of the skeleton for each tile: its rounds, its count of entries, and where their links and the three planes
  // of their constant factors start. A link is a matrix's index in the pose, above a byte for its node's cell. There is
  // an entry for each cell, and then one for each further matrix that a node of the tile gives.
  uint palette;
}
push;

shared uvec4 members[max_batch];  // A pose's address, which is null for an empty row; layer count; rest weight.
shared uvec4 cursors[2u * max_layers * max_batch];
shared float time_remainders[own_curves ? max_layers * max_batch : 1u];  // Frames need only a cursor's fraction.
shared vec4 cells[3u * gl_WorkGroupSize.x];

#define SHARED
#define Blob uvec2

uvec4 words_at(Blob blob, uint quad) { return throng_detail_words(blob, quad); }
uvec2 pair_at(Blob blob, uint pair) { return throng_detail_pair(blob, pair); }

uvec2 wide_product(uint a, uint b) {
  uvec2 product;
  umulExtended(a, b, product.y, product.x);
  return product;
}

#include "anim/sampling/clock.glsl"
#include "anim/sampling/cursor.glsl"
#include "anim/sampling/interpolate.glsl"

struct Mix {
  uint member;
  uint count;
  float rest_weight;
};

Cursor cursor_of(Mix layers, uint layer) {
  const uint index = max_layers * layers.member + layer;
  const uvec4 a = cursors[2u * index];
  const uvec4 b = cursors[2u * index + 1u];
  const Seconds time = Seconds(uintBitsToFloat(b.z), own_curves ? time_remainders[index] : 0.0);
  return Cursor(a.xy, a.z, a.w, uintBitsToFloat(b.x), uintBitsToFloat(b.y), time, b.w);
}

#include "anim/sampling/sample.glsl"

void store_cursor(uint index, Cursor cursor) {
  cursors[2u * index] = uvec4(cursor.clip, cursor.frame, cursor.frame_step);
  cursors[2u * index + 1u] =
      uvec4(floatBitsToUint(vec3(cursor.fraction, cursor.weight, cursor.time.rounded)), cursor.guide_row);
  if (own_curves) time_remainders[index] = cursor.time.remainder;
}

LayerState load_layer(uvec2 character, uint layer) {
  const uvec2 a = pair_at(character, 3u * layer);
  const uvec2 b = pair_at(character, 3u * layer + 1u);
  const uvec2 c = pair_at(character, 3u * layer + 2u);
  return LayerState(a.x, uintBitsToFloat(a.y), uintBitsToFloat(b.x), uvec2(b.y, c.x), c.y);
}

// The layers that have an effect are packed together, so the others cost the nodes nothing.
void locate_layer(uint row, uint member, uint layer) {
  if (member >= push.batch || row >= push.end_row || !throng_detail_lives(push.characters, row)) {
    if (layer == 0u) members[member] = uvec4(0u);
    return;
  }
  const uvec2 character = throng_detail_character(push.characters, row);
  float total = 0.0;
  uint effective = 0u;
  for (uint other = 0u; other < max_layers; ++other) {
    const LayerState state = load_layer(character, other);
    if (!has_effect(state.clip, state.weight)) continue;
    total += state.weight;
    effective |= 1u << other;
  }
  if (layer == 0u) {
    const uvec2 pose = throng_resident_row(push.poses, row, push.pose_page_shift, push.pose_bytes);
    members[member] = uvec4(pose, bitCount(effective), floatBitsToUint(rest_share(total)));
  }
  if ((effective >> layer & 1u) == 0u) return;
  const LayerState state = load_layer(character, layer);
  store_cursor(max_layers * member + bitCount(effective & ((1u << layer) - 1u)),
               make_cursor(pair_at(push.clips, state.clip - 1u), state, push.clock, layer_share(state.weight, total)));
}

mat3x4 load_cell(uint cell) {
  return mat3x4(cells[cell], cells[gl_WorkGroupSize.x + cell], cells[2u * gl_WorkGroupSize.x + cell]);
}

void store_own_cell(mat3x4 matrix) {
  for (uint row = 0u; row < 3u; ++row) cells[row * gl_WorkGroupSize.x + gl_LocalInvocationIndex] = matrix[row];
}

// Turns the local matrices of a tile into world matrices.
mat3x4 compose_hierarchy(mat3x4 matrix, uvec2 ancestors, uint stores, uint rounds, uint first_cell) {
  barrier();  // The cells' last contents may still be being read.
  for (uint done = 0u; done < rounds; ++done) {
    if ((stores >> done & 1u) != 0u) store_own_cell(matrix);
    barrier();
    const uint ancestor = ancestors.x & 0xffu;
    ancestors = uvec2(ancestors.x >> 8 | ancestors.y << 24, ancestors.y >> 8);
    if (ancestor != no_ancestor) matrix = compose(load_cell(first_cell + ancestor), matrix);
  }
  if ((stores >> rounds & 1u) != 0u) store_own_cell(matrix);
  return matrix;
}

uint link_of(uvec4 plan, uint entry) { return throng_detail_word(push.skeleton, plan.z + entry); }

void write_matrix(uvec2 pose, uvec4 plan, uint entry, uint link, mat3x4 world) {
  const mat3x4 result = compose(world, throng_detail_rows(push.skeleton, plan.w + entry, plan.y));
  for (uint row = 0u; row < 3u; ++row) {
    ThrongDetailQuads(pose).at[row * push.matrix_count + (link >> 8)] = floatBitsToUint(result[row]);
  }
}

// An invocation's place in the workgroup, and the batch's size.
struct Seat {
  uint lane;  // Which of the characters abreast it works on. Some invocations are left over.
  uint cell;
  uint count;
};

// The pose is null if the invocation has no character among those from `first` on.
Mix seated_character(Seat seat, uint first, out uvec2 pose) {
  uvec4 member = uvec4(0u);
  if (seat.lane < push.abreast) member = members[first + seat.lane];
  pose = member.xy;
  return Mix(first + seat.lane, member.z, uintBitsToFloat(member.w));
}

// A skeleton of several tiles keeps matrices in cells from one tile to the next, so its batch must be no more than the
// characters abreast.
void pose_tile(Skeleton skeleton, Seat seat, uint tile) {
  const uint first_cell = gl_LocalInvocationIndex - seat.cell;
  const uint slot = tile * push.tile_slots + seat.cell;
  const uvec4 record = slot_record(skeleton, slot);
  const uvec4 plan = words_at(skeleton.blob, push.palette + tile);
  const uint own_link = link_of(plan, seat.cell);
  for (uint first = 0u; first < seat.count; first += push.abreast) {
    uvec2 pose;
    const Mix layers = seated_character(seat, first, pose);
    const bool used = !throng_is_null(pose) && (record.z & slot_used) != 0u;
    mat3x4 matrix = mat3x4(0.0);
    if (used) matrix = local_matrix(skeleton, layers, slot, record);
    matrix = compose_hierarchy(matrix, used ? record.xy : uvec2(~0u), used ? record.w : 0u, plan.x, first_cell);
    if (used && own_link != no_link) write_matrix(pose, plan, seat.cell, own_link, matrix);
    if (plan.y == push.tile_slots) continue;

    barrier();
    for (uint entry = push.tile_slots + seat.cell; entry < plan.y && !throng_is_null(pose); entry += push.tile_slots) {
      const uint link = link_of(plan, entry);
      write_matrix(pose, plan, entry, link, load_cell(first_cell + (link & 0xffu)));
    }
  }
}

void pose_morphs(Skeleton skeleton, Seat seat) {
  for (uint first = 0u; first < seat.count; first += push.abreast) {
    uvec2 pose;
    const Mix layers = seated_character(seat, first, pose);
    for (uint group = seat.cell; group < push.morph_groups && !throng_is_null(pose); group += push.tile_slots) {
      const vec4 weights = morph_weights(skeleton, layers, group);
      ThrongDetailQuads(pose).at[3u * push.matrix_count + group] = floatBitsToUint(weights);
    }
  }
}

void main() {
  const uint invocation = gl_LocalInvocationIndex;
  const uint first_row = push.first_row + throng_group() * push.batch;
  if (first_row >= push.end_row) return;
  if (invocation < max_layers * max_batch) {
    locate_layer(first_row + invocation / max_layers, invocation / max_layers, invocation % max_layers);
  }
  barrier();

  const Skeleton skeleton = Skeleton(push.skeleton, push.tiles * push.tile_slots);
  const Seat seat =
      Seat(invocation / push.tile_slots, invocation % push.tile_slots, min(push.batch, push.end_row - first_row));
  for (uint tile = 0u; tile < push.tiles; ++tile) pose_tile(skeleton, seat, tile);
  if (push.morph_groups != 0u) pose_morphs(skeleton, seat);
}
