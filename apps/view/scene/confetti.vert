// A tumbling scrap of paper for each row. Before this text come frame.glsl and the table's accessors.

layout(location = 0) out vec3 colour;
layout(location = 1) out vec3 position;
layout(location = 2) out vec3 normal;

const vec2 quad[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, -1), vec2(1, 1), vec2(-1, 1));

void main() {
  const Scrap scrap = confetti_get(uint(gl_InstanceIndex));
  const vec3 along = vec3(cos(0.3 * scrap.turn), 0.0, sin(0.3 * scrap.turn));
  const vec3 across = cos(scrap.turn) * vec3(0.0, 1.0, 0.0) + sin(scrap.turn) * vec3(-along.z, 0.0, along.x);
  colour = scrap.colour;
  position = scrap.position + scrap.size * (quad[gl_VertexIndex].x * along + 0.6 * quad[gl_VertexIndex].y * across);
  normal = vec3(0.0);
  gl_Position = frame.view_projection * vec4(position, 1.0);
}
