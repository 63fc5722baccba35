#version 460
// Puts real entities in place of the provisional ones that kernels stored in column `detail` of table `subject`.

#include "ecs/population/listed_commands.glsl"

void main() {
  const uint row = invocation();
  if (row >= scratch.traffic[subject].before) return;
  const Table table = plan.tables.at[subject];
  if (resolve_fields(column_of(table, detail), value_at(table, detail, row))) stamp_chunk(table, detail, row);
}
