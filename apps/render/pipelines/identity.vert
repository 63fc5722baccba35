#version 460

#include "vertex.glsl"

layout(location = 2) flat out uint row;

void main() {
  row = rows.at[gl_InstanceIndex];
  gl_Position = frame.view_projection * vec4(fetch_vertex(row).position, 1.0);
}
