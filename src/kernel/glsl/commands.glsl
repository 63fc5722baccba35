// How flat code gives commands: see `DeviceCommands`, and `OutputBuffer` for the tally.

uint throng_commands = 0u;  // That the row has given.
uvec2 throng_command = uvec2(0u);

// Leaves `throng_command` null if the list is full. Its count goes on, to say how much room was needed.
void throng_open_command(uint count_at, uint list_at, uint words, uvec2 entity) {
  throng_command = uvec2(0u);
  if (!throng_active) return;
  ThrongWords tally = ThrongWords(throng_frame.tally);
  const uint at = atomicAdd(tally.at[count_at], 1u);
  const uint number = throng_commands++;
  if (at == ~0u) tally.at[1] = 1u;
  if (at >= tally.at[list_at + 2u]) return;
  throng_command = throng_offset(uvec2(tally.at[list_at], tally.at[list_at + 1u]), at * words * 4u);
  ThrongQuads(throng_command).at[0] = uvec4(throng_ordinal, number, entity);
}
