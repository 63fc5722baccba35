// From the clock to each character's matrices and morph weights, in one dispatch.
//
// A workgroup takes a batch of consecutive rows, or pose slots. First an invocation for each layer works out its time
// and finds its keys. Then the batch is posed a few characters at a time, with an invocation for each node: it samples
// and blends in registers, the hierarchy is composed in shared memory as tiling.hpp describes, and the matrices are
// written.
#version 460

#include "throng/anim/detail/rig.glsl"

layout(local_size_x_id = 0) in;  // At least an invocation for each layer of a batch.
layout(constant_id = 1) const bool tg_own_curves = true;
layout(constant_id = 2) const bool tg_layered = true;
layout(constant_id = 3) const bool cells_rest = false;  // See `PackedSkeleton::cells_rest`.
// Whether layers may have outgoing clips. Each then counts as two, and a batch is half as long.
layout(constant_id = 4) const bool hands_over = false;

const uint max_layers = hands_over ? 8u : 4u;
const uint max_batch = 64u / max_layers;
const uint no_ancestor = 0xffu;
const uint no_link = ~0u;
const uint mode_intervals = 1u;
const uint mode_scratch = 2u;     // The matrices go to `poses` itself, and nothing else is written.
const uint mode_pose_slots = 4u;  // Without it a pose has its character's row, and `pose_slots` is any valid address.
const uint mode_unposed = 8u;     // Only characters that have no pose get one.
const uint mode_ends_watches = 16u;

layout(push_constant, scalar) uniform Push {
  uvec2 clock;
  uvec2 ids;
  uvec2 characters;
  uvec2 outgoing;
  uvec2 poses;
  uvec2 skeleton;
  uvec2 clips;  // Their addresses.
  uvec2 pose_slots;
  uint first;
  uint end;
  uint batch;
  uint abreast;  // Characters that are posed at once.
  uint pose_page_shift;
  uint pose_row_bytes;
  uint second_side;  // Zero without history.
  uint tiles;
  uint tile_slots;
  uint morph_groups;
  uint matrix_count;
  // A quad of the skeleton for each tile: its rounds, its count of entries, and where their links and the three planes
  // of their constant factors start. A link is a matrix's index in the pose, above a byte for its node's cell. There is
  // an entry for each cell, and then one for each further matrix that a node of the tile gives.
  uint palette;
  uint frame;
  uint epoch;
  uint mode;
}
push;

shared uvec4
    members[max_batch];  // A pose's address, which is null if there is nothing to do; layer count; rest weight.
shared float layer_weights[max_layers * max_batch];
shared uvec4 cursors[2u * max_layers * max_batch];
shared float time_remainders[tg_own_curves ? max_layers * max_batch : 1u];  // Frames need only a cursor's fraction.
shared uint controls[tg_layered ? max_layers * max_batch : 1u];
shared vec4 cells[3u * gl_WorkGroupSize.x];

// Each needs those before it.
// clang-format off
#include "throng/anim/detail/sampling/ticks.glsl"
#include "throng/anim/detail/sampling/clock.glsl"
#include "throng/anim/detail/layer_rows.glsl"
#include "throng/anim/detail/sampling/handover.glsl"
#include "throng/anim/detail/sampling/cursor.glsl"
#include "throng/anim/detail/sampling/interpolate.glsl"
#include "throng/anim/detail/sampling/sample.glsl"
// clang-format on

struct TgMix {
  uint member;
  uint count;
  float rest_weight;
};

TgCursor tg_cursor_of(TgMix layers, uint layer) {
  const uint index = max_layers * layers.member + layer;
  const uvec4 a = cursors[2u * index];
  const uvec4 b = cursors[2u * index + 1u];
  const TgSeconds time = TgSeconds(uintBitsToFloat(b.z), tg_own_curves ? time_remainders[index] : 0.0);
  return TgCursor(a.xy, a.z, a.w, uintBitsToFloat(b.x), uintBitsToFloat(b.y), time, b.w,
                  tg_layered ? controls[index] : 0u);
}

#include "throng/anim/detail/sampling/blend.glsl"

void store_cursor(uint index, TgCursor cursor) {
  cursors[2u * index] = uvec4(cursor.clip, cursor.frame, cursor.frame_step);
  cursors[2u * index + 1u] =
      uvec4(floatBitsToUint(vec3(cursor.fraction, cursor.weight, cursor.time.rounded)), cursor.guide_row);
  if (tg_own_curves) time_remainders[index] = cursor.time.remainder;
  if (tg_layered) controls[index] = cursor.control;
}

// With `hands_over`, the earlier or the later of the two parts of a layer that can have a share now.
TgLayer load_layer(uvec2 character, uint row, uint layer) {
  const uint index = hands_over ? layer / 2u : layer;
  const uint quad = tg_layers_quad + 2u * index;
  const TgLayer whole = tg_layer_of(tg_words_at(character, quad), tg_words_at(character, quad + 1u));
  if (!hands_over) return whole;
  const TgOutgoing outgoing = TgOutgoing(push.outgoing, row, tg_outgoing_bytes);
  const bool waits = tg_share(whole, outgoing, index, tg_older_part, push.clock) > 0.0;
  const uint part = (waits ? tg_older_part : tg_newer_part) + layer % 2u;
  if (part < tg_first_part(whole)) return tg_layer_of(uvec4(0u), uvec4(0u));
  return tg_part_at(whole, outgoing, index, part, push.clock);
}

// Where a character's new pose goes, or null if it keeps the one that it has. A batch waits out an interval together,
// and each batch at another time, except for those whose nodes something follows. With history, the first pose of a
// frame goes to the other side.
uvec2 claim_pose(uint index, uvec2 character, uint row) {
  if ((push.mode & mode_scratch) != 0u) return push.poses;
  TgStatus status = tg_status(character);
  const bool posed = (status.flags & tg_posed) != 0u;
  if (posed && (push.mode & mode_unposed) != 0u) return uvec2(0u);
  const bool watched = (status.flags & tg_watched) != 0u;
  if (watched && (push.mode & mode_ends_watches) != 0u) {
    status.flags &= ~tg_watched;
    tg_store_status(character, status);
  }
  if (posed && !watched && (push.mode & mode_intervals) != 0u && push.frame - status.culled_frame <= 1u) {
    const bool due = (index / push.batch + push.epoch) % max(status.flags >> tg_interval_shift, 1u) == 0u;
    if (!due && (tg_id_word(push.ids, row) & tg_asked) == 0u) return uvec2(0u);
  }
  if (!posed || (push.second_side != 0u && status.posed_frame != push.frame)) {
    status.flags = posed ? (status.flags ^ tg_second_side) | tg_has_previous : status.flags | tg_posed;
    status.posed_frame = push.frame;
    tg_store_status(character, status);
  }
  return tg_pose_in(push.poses, uvec4(push.pose_page_shift, push.pose_row_bytes, push.second_side, 0u), index,
                    status.flags);
}

// Null if there is none at this row or place.
uvec2 find_character(uint index, out uint row) {
  row = index;
  if (index >= push.end) return uvec2(0u);
  if ((push.mode & mode_pose_slots) != 0u) row = tg_word_at(push.pose_slots, index) - 1u;
  if (!tg_lives(push.ids, row)) return uvec2(0u);
  return tg_character_in(push.characters, row);
}

// The layers that have an effect are packed together, so the others cost the nodes nothing. It holds a barrier.
void locate_layer(uint first, uint invocation) {
  const uint member = invocation / max_layers;
  const uint layer = invocation % max_layers;
  uint row = 0u;
  const uvec2 character = member < push.batch ? find_character(first + member, row) : uvec2(0u);
  TgLayer state = TgLayer(0u, 0.0, 0.0, 0.0, uvec2(0u), uvec2(0u));
  uvec2 pose = uvec2(0u);
  if (!throng_is_null(character)) {
    state = load_layer(character, row, layer);
    if (layer == 0u) pose = claim_pose(first + member, character, row);
  }
  float weight = tg_weight(state, push.clock);
  if (!tg_has_effect(state.control, weight)) weight = 0.0;
  if (member < max_batch) layer_weights[invocation] = weight;
  barrier();
  if (member >= max_batch) return;

  float total = 0.0;
  uint count = 0u;
  uint place = 0u;
  for (uint other = 0u; other < max_layers; ++other) {
    const float other_weight = layer_weights[max_layers * member + other];
    total += other_weight;
    count += uint(other_weight > 0.0);
    place += uint(other_weight > 0.0 && other < layer);
  }
  if (layer == 0u) members[member] = uvec4(pose, count, floatBitsToUint(tg_rest_share(total)));
  if (weight == 0.0) return;
  const uvec2 clip = tg_clip_at(push.clips, (state.control & tg_clip_bits) - 1u);
  const uvec2 phase = tg_phase(state, push.clock, tg_clip_duration(clip));
  store_cursor(max_layers * member + place,
               tg_make_cursor(clip, phase, tg_layered ? weight : tg_layer_share(weight, total), state.control));
}

bool batch_is_idle() {
  uint addresses = 0u;
  for (uint member = 0u; member < max_batch; ++member) addresses |= members[member].x | members[member].y;
  return addresses == 0u;
}

mat3x4 load_cell(uint cell) {
  return mat3x4(cells[cell], cells[gl_WorkGroupSize.x + cell], cells[2u * gl_WorkGroupSize.x + cell]);
}

void store_own_cell(mat3x4 matrix) {
  for (uint row = 0u; row < 3u; ++row) cells[row * gl_WorkGroupSize.x + gl_LocalInvocationIndex] = matrix[row];
}

// Two clips in frames, which is every cross-fade, have a path with no loop: all twelve keys are then on their way
// from the cache at once.
mat3x4 local_matrix(TgSkeleton skeleton, TgMix layers, uint slot, uvec4 record) {
  const bool pair = layers.count == 2u && layers.rest_weight == 0.0 && (record.z & tg_slot_is_matrix) == 0u;
  if (tg_layered || tg_own_curves || !pair) return tg_local_matrix(skeleton, layers, slot, record);
  const TgCursor first = tg_cursor_of(layers, 0u);
  const TgCursor second = tg_cursor_of(layers, 1u);
  const ThrongTransform a = tg_sample_slot(skeleton, first, slot);
  const ThrongTransform b = tg_sample_slot(skeleton, second, slot);
  const ThrongTransform share =
      ThrongTransform(a.translation * first.weight, a.rotation * first.weight, a.scale * first.weight);
  return tg_affine_of(tg_add_share(share, b, second.weight));
}

// Turns the local matrices of a tile into world matrices.
mat3x4 compose_hierarchy(mat3x4 matrix, uvec2 ancestors, uint stores, uint rounds, uint first_cell) {
  if (!cells_rest) barrier();  // The cells' last contents may still be being read.
  for (uint done = 0u; done < rounds; ++done) {
    if ((stores >> done & 1u) != 0u) store_own_cell(matrix);
    barrier();
    const uint ancestor = ancestors.x & 0xffu;
    ancestors = uvec2(ancestors.x >> 8 | ancestors.y << 24, ancestors.y >> 8);
    if (ancestor != no_ancestor) matrix = tg_compose(load_cell(first_cell + ancestor), matrix);
  }
  if (!cells_rest && (stores >> rounds & 1u) != 0u) store_own_cell(matrix);
  return matrix;
}

uint link_of(uvec4 plan, uint entry) { return tg_word_at(push.skeleton, plan.z + entry); }

mat3x4 factor_of(uvec4 plan, uint entry) { return tg_rows_at(push.skeleton, plan.w + entry, plan.y); }

void write_matrix(uvec2 pose, uint link, mat3x4 world, mat3x4 factor) {
  tg_store_rows(pose, link >> 8, push.matrix_count, tg_compose(world, factor));
}

// An invocation's place in the workgroup, and the batch's size.
struct Place {
  uint lane;  // Which of the characters abreast it works on. Some invocations are left over.
  uint cell;
  uint count;
};

// The pose is null if the invocation has no character among those from `first` on.
TgMix character_for(Place place, uint first, out uvec2 pose) {
  uvec4 member = uvec4(0u);
  if (place.lane < push.abreast) member = members[first + place.lane];
  pose = member.xy;
  return TgMix(first + place.lane, member.z, uintBitsToFloat(member.w));
}

// A skeleton of several tiles keeps matrices in cells from one tile to the next, so its batch must be no more than the
// characters abreast.
void pose_tile(TgSkeleton skeleton, Place place, uint tile) {
  const uint first_cell = gl_LocalInvocationIndex - place.cell;
  const uint slot = tile * push.tile_slots + place.cell;
  const uvec4 record = tg_slot_record(skeleton, slot);
  const uvec4 plan = tg_words_at(skeleton.blob, push.palette + tile);
  const uint own_link = link_of(plan, place.cell);
  // It stays in registers for the whole batch, unless searches or masks need those.
  const bool keeps_factor = !tg_own_curves && !tg_layered;
  const mat3x4 kept_factor = factor_of(plan, place.cell);
  for (uint first = 0u; first < place.count; first += push.abreast) {
    uvec2 pose;
    const TgMix layers = character_for(place, first, pose);
    const bool used = !throng_is_null(pose) && (record.z & tg_slot_used) != 0u;
    mat3x4 matrix = mat3x4(0.0);
    if (used) matrix = local_matrix(skeleton, layers, slot, record);
    matrix = compose_hierarchy(matrix, used ? record.xy : uvec2(~0u), used ? record.w : 0u, plan.x, first_cell);
    if (used && own_link != no_link) {
      write_matrix(pose, own_link, matrix, keeps_factor ? kept_factor : factor_of(plan, place.cell));
    }
    if (cells_rest || plan.y == push.tile_slots) continue;

    barrier();
    for (uint entry = push.tile_slots + place.cell; entry < plan.y && !throng_is_null(pose); entry += push.tile_slots) {
      const uint link = link_of(plan, entry);
      write_matrix(pose, link, load_cell(first_cell + (link & 0xffu)), factor_of(plan, entry));
    }
  }
}

void pose_morphs(TgSkeleton skeleton, Place place) {
  for (uint first = 0u; first < place.count; first += push.abreast) {
    uvec2 pose;
    const TgMix layers = character_for(place, first, pose);
    for (uint group = place.cell; group < push.morph_groups && !throng_is_null(pose); group += push.tile_slots) {
      const vec4 weights = tg_morph_weights(skeleton, layers, group);
      TgQuads(pose).at[3u * push.matrix_count + group] = floatBitsToUint(weights);
    }
  }
}

void main() {
  const uint invocation = gl_LocalInvocationIndex;
  const uint first = push.first + throng_group() * push.batch;
  if (first >= push.end) return;
  locate_layer(first, invocation);
  barrier();
  if (push.mode != 0u && batch_is_idle()) return;

  const TgSkeleton skeleton = TgSkeleton(push.skeleton, push.tiles * push.tile_slots, push.morph_groups);
  const Place place =
      Place(invocation / push.tile_slots, invocation % push.tile_slots, min(push.batch, push.end - first));
  for (uint tile = 0u; tile < push.tiles && push.matrix_count != 0u; ++tile) pose_tile(skeleton, place, tile);
  if (push.morph_groups != 0u && (push.mode & mode_scratch) == 0u) pose_morphs(skeleton, place);
}
