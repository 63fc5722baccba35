#version 460

#include "corner.glsl"

layout(location = 2) out vec3 position;
layout(location = 3) out vec3 previous;

void main() {
  const uint row = rows.at[gl_InstanceIndex];
  position = start_corner(row).position;
  previous = throng_previous_position(rig, row, corner_source.x, corner_source.y);
  gl_Position = frame.view_projection * vec4(position, 1.0);
}
