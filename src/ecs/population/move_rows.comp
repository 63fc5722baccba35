#version 460
// Copies each row that changes table to after that table's newborn. Its old row is a gap from now on.

#include "ecs/population/rows.glsl"

void main() {
  if (invocation() >= scratch.movers.count) return;
  const uint rank = scratch.first_mover_rank + invocation();
  const uint bit = mark_of(rank, plan.movers);
  uint number = 0u;
  for (uint i = 1u; i < plan.route_count; ++i) number += uint(plan.routes.at[i].lane.first <= bit);
  const Route route = plan.routes.at[number];
  const Table from = plan.tables.at[route.from];
  const Table to = plan.tables.at[route.to];
  const uint old_row = bit - route.lane.first;
  const Traffic traffic = scratch.traffic[route.to];
  const uint row = traffic.before + traffic.births + rank - traffic.first_mover_rank;

  place_entity(entity_at(from, old_row), to, row);
  for (uint column = 1u; column < to.column_count; ++column) {
    const Column target = column_of(to, column);
    const uint source = column_with(from, target.component);
    if (source != 0u) copy_value(value_at(to, column, row), value_at(from, source, old_row), target.bytes);
  }
}
