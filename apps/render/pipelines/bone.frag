#version 460

layout(location = 0) in vec2 coordinates;
layout(location = 1) in vec4 colour;

layout(location = 0) out vec4 pixel;

void main() { pixel = mix(colour, vec4(1.0), smoothstep(0.6, 1.0, coordinates.x)); }
