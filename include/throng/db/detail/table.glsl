// Occupancy and generations of a table. Generated accessors and Throng's own shaders are built on this; the layout is
// not promised to other shaders. After a page's rows come its live count, one unused word, a bit for each row, and
// each row's generation, which is odd while the row lives. src/db/row_slots.hpp writes them. The root's owner words
// are the number of live rows, the tag of src/mirror/handle_tag.hpp, and the address of the table's fault source.
#ifndef THRONG_TABLE_GLSL
#define THRONG_TABLE_GLSL

#include "throng/gpu/detail/fault.glsl"
#include "throng/mirror/detail/mirror.glsl"

// The index of no row.
const uint no_row = 0xFFFFFFFFu;

struct ThrongTable {
  uvec2 root;
  uint page_shift;
  uint row_bytes;
};

uint throng_table_size(ThrongTable table) { return ThrongRoot(table.root).owner[0]; }

uint throng_slot(ThrongTable table, uint index) { return index & ((1u << table.page_shift) - 1u); }

uint throng_trailer(ThrongTable table, uvec2 page, uint word) {
  return ThrongWords(page).at[(table.row_bytes / 4u << table.page_shift) + word];
}

bool throng_occupied(ThrongTable table, uvec2 page, uint slot) {
  return (throng_trailer(table, page, 2u + slot / 32u) >> slot % 32u & 1u) != 0u;
}

uint throng_generation(ThrongTable table, uvec2 page, uint slot) {
  return throng_trailer(table, page, 2u + (1u << table.page_shift) / 32u + slot);
}

uint throng_page_size(ThrongTable table, uint page_index) {
  const uvec2 page = throng_page(table.root, page_index);
  if (throng_is_null(page)) return 0u;
  return throng_trailer(table, page, 0u);
}

// The row's address if its page is resident, else null. A dead row's bytes are zeros.
uvec2 throng_find(ThrongTable table, uint index) {
  const uvec2 page = throng_page(table.root, index >> table.page_shift);
  if (throng_is_null(page)) return page;
  return throng_offset(page, throng_slot(table, index) * table.row_bytes);
}

// The row's address if it lives, else null.
uvec2 throng_find_live(ThrongTable table, uint index) {
  const uvec2 page = throng_page(table.root, index >> table.page_shift);
  if (throng_is_null(page) || !throng_occupied(table, page, throng_slot(table, index))) return uvec2(0);
  return throng_offset(page, throng_slot(table, index) * table.row_bytes);
}

// The generation of the row that lives at this index, else zero.
uint throng_live_generation(ThrongTable table, uint index) {
  const uvec2 page = throng_page(table.root, index >> table.page_shift);
  if (throng_is_null(page)) return 0u;
  const uint generation = throng_generation(table, page, throng_slot(table, index));
  return (generation & 1u) != 0u ? generation : 0u;
}

// The row's address if the handle is current, else null. One from a snapshot of format 1 lacks the table's tag.
uvec2 throng_find_handle(ThrongTable table, uint index, uint generation) {
  const uint live = throng_live_generation(table, index);
  if (live == 0u || (generation != live && generation != (live ^ ThrongRoot(table.root).owner[1]))) return uvec2(0);
  return throng_find(table, index);
}

// The first resident page from this one on, or no_row.
uint throng_page_from(uvec2 root, uint page_index) {
  if (!throng_is_null(throng_page(root, page_index))) return page_index;
  uint low = 0u;
  uint high = ThrongRoot(root).page_count;
  while (low < high) {
    const uint middle = (low + high) / 2u;
    if (throng_nth_page(root, middle) < page_index) {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  if (low == ThrongRoot(root).page_count) return no_row;
  return throng_nth_page(root, low);
}

// The first live index from this one on, or no_row. A resident page always has a live row, so two pages are enough.
uint throng_live_from(ThrongTable table, uint index) {
  const uint from_page = index >> table.page_shift;
  for (uint attempt = 0u; attempt < 2u; ++attempt) {
    const uint page_index = throng_page_from(table.root, from_page + attempt);
    if (page_index == no_row) return no_row;
    const uvec2 page = throng_resident_page(table.root, page_index);
    uint slot = page_index == from_page ? throng_slot(table, index) : 0u;
    for (; slot < 1u << table.page_shift; slot += 32u - slot % 32u) {
      const uint bits = throng_trailer(table, page, 2u + slot / 32u) >> slot % 32u;
      if (bits != 0u) return (page_index << table.page_shift) + slot + uint(findLSB(bits));
    }
  }
  return no_row;
}

uvec2 throng_table_faults(ThrongTable table) {
  return uvec2(ThrongRoot(table.root).owner[2], ThrongRoot(table.root).owner[3]);
}

#endif
