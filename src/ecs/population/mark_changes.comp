#version 460
// Marks each spawn's position, and the row of each entity that is to move or die. Two commands may mark one bit.

#include "ecs/population/listed_commands.glsl"

void mark_spawn(Command command) {
  const uint position = position_of(command);
  mark(position);
  const uint lane = plan.tables.at[home_of(position)].births;
  if (lane != 0u) mark(lane + position);
}

void mark_move(uvec2 entity, Row row) {
  const uint to = table_after_votes(row.table, votes_of(entity));
  if (to == row.table) return;
  mark(plan.tables.at[row.table].gaps[0].first + row.number);
  for (uint i = plan.tables.at[to].first_route; i < plan.tables.at[to].end_route; ++i) {
    if (plan.routes.at[i].from == row.table) mark(plan.routes.at[i].lane.first + row.number);
  }
}

void main() {
  Command command;
  if (!take_command(command)) return;
  const uint verb = list().verb;
  if (verb == verb_spawn) {
    mark_spawn(command);
    return;
  }
  // Where deaths have a round of their own, the newborn have their rows by then.
  const uvec2 entity = phases == deaths ? resolved(command.entity) : command.entity;
  const uint place = place_of(entity);
  if (place == 0u) return;
  const Row row = row_at(place);
  if ((phases & rehearsal) != 0u && !has_table(list().targets, row.table)) {
    scratch.needs_host = 1u;
  } else if (verb == verb_destroy) {
    if ((phases & deaths) != 0u) mark(plan.tables.at[row.table].gaps[1].first + row.number);
  } else if (verb != verb_set) {
    mark_move(entity, row);
  }
}
