#version 460

#include "vertex.glsl"

void main() { gl_Position = frame.shadow_projection * vec4(fetch_vertex(rows.at[gl_InstanceIndex]).position, 1.0); }
