// Lends poses to the characters that cullers have seen in this frame, and to those that are watched, since a later cull
// may see what overrides them. One dispatch goes over the slots and frees those that are no longer needed; a second
// goes over the rows and gives the free ones out. If the slots cannot grow and one that is seen has found none, a
// second round takes them from all that are not.
#version 460

#include "throng/anim/detail/checks.glsl"

layout(local_size_x = 128) in;

layout(push_constant, scalar) uniform Push {
  ThrongRigView rig;
  ThrongWords words;  // As pose_slots.hpp describes them.
  uvec2 faults;
  uint slots;
  uint giving;
  uint grows;
  uint keep;
  uint evicting;  // In the second round.
};

// `PoseSlots::Keep`.
const uint keep_last_frames = 1u;
const uint keep_all = 2u;

bool is_seen(TgStatus status) { return status.culled_frame == rig.frame && (status.flags & tg_seen) != 0u; }

bool wants_slot(TgStatus status) { return is_seen(status) || (evicting == 0u && (status.flags & tg_watched) != 0u); }

bool was_seen_last_frame(TgStatus status) {
  const uint age = rig.frame - status.culled_frame;
  return age <= 1u && (status.flags & (age == 0u ? tg_seen_before : tg_seen)) != 0u;
}

bool keeps_slot(TgStatus status) {
  if (evicting != 0u) return is_seen(status);
  return keep == keep_all || wants_slot(status) || (keep == keep_last_frames && was_seen_last_frame(status));
}

void free_slot(uint slot) {
  const uint holder = words.at[slot];
  if (holder == 0u) return;
  if (tg_lives_in(rig, holder - 1u)) {
    const uvec2 character = tg_character(rig.record, holder - 1u);
    TgStatus status = tg_status(character);
    // A character that has since been spawned in the holder's row has no slot.
    if ((status.flags & tg_has_pose_slot) != 0u && keeps_slot(status)) return;
    status.flags &= ~(tg_has_pose_slot | tg_posed | tg_has_previous);
    // After the pose, it is an override that has it watched.
    if (keep == keep_all && (status.flags & tg_watched) != 0u) status.pose_slot = tg_lost_override_mark(rig.frame);
    tg_store_status(character, status);
  }
  words.at[slot] = 0u;
  words.at[slots + atomicAdd(words.at[2u * slots], 1u)] = slot;
}

void give_slot(uint row) {
  if (!tg_lives_in(rig, row)) return;
  const uvec2 character = tg_character(rig.record, row);
  TgStatus status = tg_status(character);
  if ((status.flags & tg_has_pose_slot) != 0u || !wants_slot(status)) return;
  if (grows == 0u && keep == keep_all && is_seen(status) && status.pose_slot == tg_lost_override_mark(rig.frame)) {
    tg_report_row(faults, rig.record, row, tg_site_lost_override, slots);
  }
  // Once the stack is empty its height only dips below zero and comes back, so no later invocation finds a slot.
  const int height = int(atomicAdd(words.at[2u * slots], ~0u));
  if (height <= 0) {
    atomicAdd(words.at[2u * slots], 1u);
    if (evicting == 0u && (grows != 0u || is_seen(status))) atomicAdd(words.at[2u * slots + 1u], 1u);
    if (evicting != 0u) tg_report_row(faults, rig.record, row, tg_site_no_room, slots);
    return;
  }
  status.pose_slot = words.at[slots + uint(height - 1)];
  status.flags |= tg_has_pose_slot;
  tg_store_status(character, status);
  words.at[status.pose_slot] = row + 1u;
}

void main() {
  const uint index = throng_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  if (evicting != 0u && words.at[2u * slots + 1u] == 0u) return;
  if (giving != 0u) {
    give_slot(index);
  } else if (index < slots) {
    if (index == 0u && evicting == 0u) words.at[2u * slots + 1u] = 0u;
    free_slot(index);
  }
}
