#version 460
// Columns: Character, WorldTransform, and perhaps PreviousWorldTransform.
#include "scene/passes/chunk_pass.glsl"

layout(push_constant, scalar) uniform Push {
  ThrongWork work;
  ThrongCrowdView crowd;
};

void main() {
  if (!find_row(work, 3u)) return;
  uint age = 0u;
  if (has_column(2u)) age = ThrongWords(cell(2u, matrix_bytes + 4u)).at[matrix_bytes / 4u];
  const ThrongCharacter character = character_of(tg_words_at(cell(0u, character_bytes), 0u));
  if (!throng_contains(crowd, character)) return;
  tg_place(crowd, character, transpose(MatrixAt(cell(1u, matrix_bytes)).value), age == 1u);
}
