#version 460
// The commands that have won a vote write their values. It leaves all votes zero.

#include "ecs/population/listed_commands.glsl"

void main() {
  Command command;
  if (!take_command(command)) return;
  const uvec2 entity = resolved(command.entity);
  const Row row = row_at(place_of(entity));
  const uint position = is_provisional(command.entity) && plan.resolves != 0u ? position_of(command.entity) : none;
  if (position == none && row.table == none) return;
  const uint first_entity = plan.resolves != 0u ? plan.positions : 0u;
  const uint votes = (position != none ? position : first_entity + entity.x) * plan.votes_each;

  for (uint i = list().first_part; i < list().end_part; ++i) {
    const Part part = plan.parts.at[i];
    if (part.presence_vote != none) ThrongWords(plan.votes).at[votes + part.presence_vote] = 0u;
    if (part.value_vote != none &&
        atomicCompSwap(ThrongWords(plan.votes).at[votes + part.value_vote], command.key, 0u) == command.key &&
        row.table != none) {
      const Table table = plan.tables.at[row.table];
      const uint column = column_with(table, part.component);
      if (column != 0u) {
        put_value(command, part, table, column, row.number);
        stamp_chunk(table, column, row.number);
      }
    }
  }
}
