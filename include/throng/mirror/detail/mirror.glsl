// Finds the pages of a mirror from its one address. Generated accessors and Throng's own shaders are built on this;
// the layout is not promised to other shaders. src/mirror/upload/directory.hpp writes it.
//
// Lavapipe from 25.2 can make a load before it tests the `if` round it. So a load of what may not be there is always
// made, and from the root if it is not. The root is at least as long as a row.
#ifndef THRONG_MIRROR_GLSL
#define THRONG_MIRROR_GLSL

#include "throng/gpu/gpu.glsl"

// check_shader_layout knows this by the places and lengths of its first five members, so those never change.
layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer ThrongRoot {
  uint page_count;
  uint stamp;       // The owner's LayoutStamp, if it has one.
  uvec2 page_list;  // The indices of the resident pages, rising.
  uint owner[4];    // For whatever is built on the mirror.
  uvec2 leaves[1024];
  uint version[2];  // Not in memory. Its length is layout_version, of src/core/schema/layout_stamp.hpp.
};

layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer ThrongLeaf { uvec2 pages[2048]; };

// For a page that is known to be resident.
uvec2 throng_resident_page(uvec2 root, uint page) {
  return ThrongLeaf(ThrongRoot(root).leaves[page >> 11]).pages[page & 2047u];
}

// Null for a page that is not resident.
uvec2 throng_page(uvec2 root, uint page) {
  const uvec2 leaf = ThrongRoot(root).leaves[page >> 11 & 1023u];
  const bool absent = page >= 1024u * 2048u || throng_is_null(leaf);
  const uvec2 address = ThrongLeaf(absent ? root : leaf).pages[absent ? 0u : page & 2047u];
  return absent ? uvec2(0) : address;
}

// The index of the n-th resident page, for n below page_count.
uint throng_nth_page(uvec2 root, uint n) { return ThrongWords(ThrongRoot(root).page_list).at[n]; }

// For a row whose page is known to be resident. Rows stand at the start of a page, which is aligned to 16 bytes.
uvec2 throng_resident_row(uvec2 root, uint row, uint page_shift, uint row_bytes) {
  return throng_offset(throng_resident_page(root, row >> page_shift), (row & ((1u << page_shift) - 1u)) * row_bytes);
}

#endif
