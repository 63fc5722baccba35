#version 460
// Only surfaces with holes need a fragment shader to cast their shadows.

#include "surface.glsl"

void main() { base_colour_or_discard(); }
