#version 460

#include "surface.glsl"

layout(location = 2) flat in uint row;

layout(location = 0) out uint pixel;

void main() {
  base_colour_or_discard();
  pixel = row + 1u;
}
