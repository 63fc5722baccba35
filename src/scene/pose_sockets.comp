#version 460
// Columns: Socket, Parent and SceneSocketMatrix.
#include "scene/scene.glsl"

layout(push_constant, scalar) uniform Push {
  ThrongWork work;
  ThrongCrowdView crowd;
  Values characters;
};

void main() {
  if (!find_row(work, 3u)) return;
  const uvec2 at = value_of(characters, tg_pair_at(cell(1u, 8u), 0u), character_bytes);
  uvec4 character = uvec4(0u);
  if (!throng_is_null(at)) character = tg_words_at(at, 0u);
  MatrixAt(cell(2u, matrix_bytes)).value =
      throng_node_matrix(crowd, character_of(character), tg_word_at(cell(0u, 4u), 0u));
}
