// From an entity to its place: its chunk's number above 12 bits of row. device_slots.cpp writes what this reads.
#ifndef THRONG_SLOTS_GLSL
#define THRONG_SLOTS_GLSL

#include "throng/mirror/detail/mirror.glsl"

// Each is a generation and a place.
layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer ThrongSlots { uvec2 at[]; };

// Zero unless the entity is alive. Only the last of the three loads can miss the cache.
uint throng_place_of(uvec2 slots, uint index, uint generation) {
  const uvec2 page = throng_page(slots, index >> 16);
  const bool absent = throng_is_null(page);
  const uvec2 slot = ThrongSlots(absent ? slots : page).at[absent ? 0u : index & 65535u];
  return !absent && slot.x == generation ? slot.y : 0u;
}

#endif
