#version 460
// Each `add`, `set` or `remove` votes for its components.

#include "ecs/population/listed_commands.glsl"

void main() {
  Command command;
  if (!take_command(command)) return;
  const uint votes = votes_of(command.entity);
  if (votes == none) return;
  const List own = list();
  for (uint i = own.first_part; i < own.end_part; ++i) {
    const Part part = plan.parts.at[i];
    if (part.presence_vote != none)
      atomicMax(ThrongWords(plan.votes).at[votes + part.presence_vote], command.key * 2u + uint(own.verb == verb_add));
    if (part.value_vote != none) atomicMax(ThrongWords(plan.votes).at[votes + part.value_vote], command.key);
  }
}
