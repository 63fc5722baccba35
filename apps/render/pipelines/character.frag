#version 460

#include "shade.glsl"
#include "surface.glsl"

layout(location = 2) in vec3 position;
layout(location = 3) in vec3 normal;
layout(location = 4) flat in uint marked;

layout(location = 0) out vec4 pixel;

void main() {
  const vec3 facing = facing_normal(position, normal);
  pixel = shaded(base_colour_or_discard(), position, facing);
  const float rim = 1.0 - smoothstep(0.35, 0.65, abs(dot(facing, normalize(position - frame.eye))));
  if (marked != 0u) pixel.rgb = mix(pixel.rgb, mark_colour, rim);
}
