// Lends poses to the characters that cullers have seen in this frame, and to those that are watched, since a later cull
// may see what overrides them. One dispatch goes over the seats and frees those that are no longer needed; a second
// goes over the rows and gives the free ones out. If the seats cannot grow and one that is seen has found none, a
// second round takes them from all that are not.
#version 460

#include "throng/anim/detail/checks.glsl"

layout(local_size_x = 128) in;

layout(push_constant, scalar) uniform Push {
  ThrongRigView rig;
  ThrongWords words;  // As seats.hpp describes them.
  uvec2 faults;
  uint seats;
  uint giving;
  uint grows;
  uint keep;
};

// `Seats::Keep`.
const uint keep_only_seen = 0u;
const uint keep_last_frames = 2u;
const uint keep_all = 3u;

bool is_seen(TgStatus status) { return status.culled_frame == rig.frame && (status.flags & tg_seen) != 0u; }

bool wants_seat(TgStatus status) {
  return is_seen(status) || (keep != keep_only_seen && (status.flags & tg_watched) != 0u);
}

bool was_seen_last_frame(TgStatus status) {
  const uint age = rig.frame - status.culled_frame;
  return age <= 1u && (status.flags & (age == 0u ? tg_seen_before : tg_seen)) != 0u;
}

bool keeps_seat(TgStatus status) {
  return keep == keep_all || wants_seat(status) || (keep == keep_last_frames && was_seen_last_frame(status));
}

void free_seat(uint seat) {
  const uint holder = words.at[seat];
  if (holder == 0u) return;
  if (tg_lives(tg_pair_at(rig.record, tg_rig_roster), holder - 1u)) {
    const uvec2 character = tg_character(rig.record, holder - 1u);
    TgStatus status = tg_status(character);
    // A character that has since been spawned in the holder's row is not seated.
    if ((status.flags & tg_seated) != 0u && keeps_seat(status)) return;
    status.flags &= ~(tg_seated | tg_posed | tg_has_previous);
    tg_store_status(character, status);
  }
  words.at[seat] = 0u;
  words.at[seats + atomicAdd(words.at[2u * seats], 1u)] = seat;
}

void give_seat(uint row) {
  if (!tg_lives(tg_pair_at(rig.record, tg_rig_roster), row)) return;
  const uvec2 character = tg_character(rig.record, row);
  TgStatus status = tg_status(character);
  if ((status.flags & tg_seated) != 0u || !wants_seat(status)) return;
  // Once the stack is empty its height only dips below zero and comes back, so no later invocation finds a seat.
  const int height = int(atomicAdd(words.at[2u * seats], ~0u));
  if (height <= 0) {
    atomicAdd(words.at[2u * seats], 1u);
    if (keep != keep_only_seen && (grows != 0u || is_seen(status))) atomicAdd(words.at[2u * seats + 1u], 1u);
    if (keep == keep_only_seen) tg_report_row(faults, rig.record, row, tg_site_no_room, seats);
    return;
  }
  status.seat = words.at[seats + uint(height - 1)];
  status.flags |= tg_seated;
  tg_store_status(character, status);
  words.at[status.seat] = row + 1u;
}

void main() {
  const uint index = throng_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  if (keep == keep_only_seen && words.at[2u * seats + 1u] == 0u) return;
  if (giving != 0u) {
    give_seat(index);
  } else if (index < seats) {
    if (index == 0u && keep != keep_only_seen) words.at[2u * seats + 1u] = 0u;
    free_seat(index);
  }
}
