// From an instance to its values. render.cpp writes what this reads.
#ifndef THRONG_RENDER_GLSL
#define THRONG_RENDER_GLSL

#include "throng/gpu/detail/fault.glsl"

// The instances of one archetype.
struct ThrongInstanceRun {
  uint first;
  uint page_shift;
  uint pages_at;  // In bytes from the list: for each chunk, the page of each term, which is null if it lacks that.
  uint unused;
};

layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer ThrongInstances {
  uint count;
  uint run_count;
  ThrongInstanceRun runs[];
};

layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer ThrongInstancePages { uvec2 at[]; };

// Stands just before the list. Old shaders read it, so it never changes.
layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer ThrongInstancesOwner {
  uvec2 faults;
  uint stamp;  // The query's LayoutStamp.
  uint unused;
};

ThrongInstancesOwner throng_instances_owner(uvec2 list) {
  uint borrow;
  const uint low = usubBorrow(list.x, 16u, borrow);
  return ThrongInstancesOwner(uvec2(low, list.y - borrow));
}

// Null for an instance past the end, or one that lacks the term. Lavapipe from 25.2 can make a load before it tests the
// `if` round it, so a load of what may not be there is made from the list instead, which is as long as any term.
uvec2 throng_instance_value(uvec2 list, uint instance, uint term, uint terms, uint bytes) {
  const bool absent = instance >= ThrongInstances(list).count;
  uint low = 0u;
  for (uint span = ThrongInstances(list).run_count; span > 1u; span -= span / 2u) {
    if (ThrongInstances(list).runs[low + span / 2u].first <= instance) low += span / 2u;
  }
  const ThrongInstanceRun run = ThrongInstances(list).runs[low];
  const uint row = instance - run.first;
  const uint entry = absent ? 0u : (row >> run.page_shift) * terms + term;
  const uvec2 page = ThrongInstancePages(throng_offset(list, absent ? 0u : run.pages_at)).at[entry];
  if (absent || throng_is_null(page)) return uvec2(0);
  return throng_offset(page, (row & ((1u << run.page_shift) - 1u)) * bytes);
}

#endif
