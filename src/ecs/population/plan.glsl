// What every pass of a sync point is given. plan_words.hpp has the twins of these types, and says what they mean.
#ifndef THRONG_PLAN_GLSL
#define THRONG_PLAN_GLSL

#include "ecs/storage/slots.glsl"

const uint group_size = 128u;
const uint none = ~0u;

layout(local_size_x = group_size) in;

// As `Verb`.
const uint verb_spawn = 0u;
const uint verb_add = 1u;
const uint verb_set = 2u;
const uint verb_remove = 3u;
const uint verb_destroy = 4u;

// The bits of `phases`.
const uint arrivals = 1u;
const uint deaths = 2u;
const uint rehearsal = 4u;

struct Lane {
  uint first;
  uint end;
};

struct Table {
  uvec2 stamps;
  uvec2 places;
  uvec2 reach;
  uint lent;
  uint shift;
  uint first_column;
  uint column_count;
  uint toggles;
  uint first_route;
  uint end_route;
  uint births;
  Lane movers;
  Lane gaps[2];
};

struct Column {
  uvec2 pages;
  uint bytes;
  uint component;
  uint first_field;
  uint end_field;
};

struct Route {
  uint from;
  uint to;
  Lane lane;
};

struct Run {
  uint rows;
  uint spawns_a_row;
  uint first_position;
  uint commands_a_row;
  uint first_key;
};

struct List {
  uvec2 targets;
  uint verb;
  uint words;
  uint run;
  uint home;
  uint first_part;
  uint end_part;
};

struct Part {
  uint component;
  uint first_word;
  uint presence_vote;
  uint value_vote;
};

// The gaps that a table is to close.
struct Closing {
  uint first_rank;
  uint size;       // Afterwards.
  uint tail_rank;  // Of the first gap from that row on.
  uint tail_gaps;
};

// What `sum` has found out about a table.
struct Traffic {
  uint before;  // Its size.
  uint births;
  uint first_birth_rank;
  uint first_mover_rank;
  Closing closing[2];
};

// The size of a pass that has an invocation for each of some items.
struct Size {
  uvec3 groups;
  uint count;
};

layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Tables { Table at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Columns { Column at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Routes { Route at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Runs { Run at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Lists { List at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Parts { Part at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Pairs { uvec2 at[]; };

// `RowCounts`.
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Counts {
  uint free_count;
  uint used;
  uint lowest_free;
  uint worn;
  uint needs_host;
  uint stamp;
  uint sizes[256];
};

// glslang loads a reference with the alignment of what it refers to, so those to words are kept as addresses.
layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Plan {
  Tables tables;
  Columns columns;
  Routes routes;
  uvec2 runs;
  Lists lists;
  Parts parts;
  uvec2 fields;
  uvec2 table_by_lent;
  uvec2 counts;
  uvec2 slots;
  uvec2 free_list;
  uvec2 slot_stamps;
  Pairs chunks;
  uvec2 marks;
  Pairs ranks;
  uvec2 blocks;
  uvec2 votes;
  uint table_count;
  uint route_count;
  uint run_count;
  uint lent_count;
  uint positions;
  uint toggled;
  uint votes_each;
  uint resolves;
  Lane movers;
  Lane gaps[2];
};

// `PassScratch`.
layout(buffer_reference, scalar, buffer_reference_align = 16) buffer Scratch {
  Size movers;
  Size gaps[2];
  Size lists[256];
  uint serials[32];
  uint free_before;  // The births.
  uint used_before;
  uint free_after;
  uint needs_host;
  uint first_mover_rank;
  uint first_gap_ranks[2];
  Traffic traffic[64];
};

// `PassArguments`.
layout(push_constant, scalar) uniform Push {
  Plan plan;
  Scratch scratch;
  uvec2 commands;
  ThrongWords tally;
  Counts report;
  uint subject;
  uint detail;
  uint serial;
  uint phases;
  uint block_count;
  uint stamp;
  uint report_stamp;
};

uint invocation() { return throng_group() * group_size + gl_LocalInvocationID.x; }

Size size_for(uint count) {
  const uint groups = count / group_size + uint(count % group_size != 0u);
  const uint height = max((groups + 65534u) / 65535u, 1u);
  return Size(uvec3((groups + height - 1u) / height, height, 1u), count);
}

bool has_table(uvec2 set, uint table) { return table != none && (set[table / 32u & 1u] >> table % 32u & 1u) != 0u; }

#endif
