#version 460

#include "shade.glsl"

layout(location = 0) in vec3 colour;
layout(location = 1) in vec3 position;
layout(location = 2) in vec3 normal;

layout(location = 0) out vec4 pixel;

void main() { pixel = shaded(clamp(colour, 0.0, 1.0), position, facing_normal(position, normal)); }
