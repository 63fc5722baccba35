#version 460

#include "corner.glsl"

void main() { gl_Position = frame.shadow_projection * vec4(start_corner(rows.at[gl_InstanceIndex]).position, 1.0); }
