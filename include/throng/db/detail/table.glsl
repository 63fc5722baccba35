// Occupancy and generations of a table. Generated accessors and Throng's own shaders are built on this; the layout is
// not promised to other shaders. After a page's rows come its live count, one unused word, a bit for each row, and
// each row's generation, which is odd while the row lives. src/db/row_slots.hpp writes them. The root's owner words
// are the number of live rows, the tag of src/mirror/readback/handle_tag.hpp, and the address of the table's fault
// source.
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

// Zero if the page is null.
uint throng_trailer(ThrongTable table, uvec2 page, uint word) {
  const bool absent = throng_is_null(page);
  const uint at = (table.row_bytes / 4u << table.page_shift) + word;
  const uint value = ThrongWords(absent ? table.root : page).at[absent ? 0u : at];
  return absent ? 0u : value;
}

bool throng_occupied(ThrongTable table, uvec2 page, uint slot) {
  return (throng_trailer(table, page, 2u + slot / 32u) >> slot % 32u & 1u) != 0u;
}

uint throng_generation(ThrongTable table, uvec2 page, uint slot) {
  return throng_trailer(table, page, 2u + (1u << table.page_shift) / 32u + slot);
}

uint throng_page_size(ThrongTable table, uint page_index) {
  return throng_trailer(table, throng_page(table.root, page_index), 0u);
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
  if (!throng_occupied(table, page, throng_slot(table, index))) return uvec2(0);
  return throng_offset(page, throng_slot(table, index) * table.row_bytes);
}

// The generation of the row that lives at this index, else zero.
uint throng_live_generation(ThrongTable table, uint index) {
  const uvec2 page = throng_page(table.root, index >> table.page_shift);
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
  const uint count = ThrongRoot(root).page_count;
  const uvec2 listed = ThrongRoot(root).page_list;
  ThrongWords list = ThrongWords(count == 0u ? root : listed);
  const uint last = max(count, 1u) - 1u;
  uint low = 0u;
  uint high = count;
  while (low < high) {
    const uint middle = (low + high) / 2u;
    if (list.at[min(middle, last)] < page_index) {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  const uint found = list.at[min(low, last)];
  return low == count ? no_row : found;
}

// The first live index from this one on, or no_row. A resident page always has a live row, so two pages are enough.
uint throng_live_from(ThrongTable table, uint index) {
  const uint from_page = index >> table.page_shift;
  for (uint attempt = 0u; attempt < 2u; ++attempt) {
    const uint page_index = throng_page_from(table.root, from_page + attempt);
    if (page_index == no_row) return no_row;
    const uvec2 page = throng_page(table.root, page_index);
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
