#version 460

#include "corner.glsl"

layout(location = 2) flat out uint row;

void main() {
  row = rows.at[gl_InstanceIndex];
  gl_Position = frame.view_projection * vec4(start_corner(row).position, 1.0);
}
