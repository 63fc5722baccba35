#version 460

#include "vertex.glsl"

layout(location = 2) out vec3 position;
layout(location = 3) out vec3 previous;

void main() {
  const uint row = rows.at[gl_InstanceIndex];
  position = fetch_vertex(row).position;
  previous = throng_previous_position(rig, row, vertex_source.x, vertex_source.y);
  gl_Position = frame.view_projection * vec4(position, 1.0);
}
