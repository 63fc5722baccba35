// A square for each entity of the render system, read straight from the world's columns.
#version 460
#extension GL_GOOGLE_include_directive : require

layout(push_constant) uniform Push {
  uvec2 confetti;
  float dt;
}
push;

#include "camera.glsl"
#include "confetti.glsl"

void main() {
  const Flake flake = confetti_get_Flake(gl_InstanceIndex);
  const vec2 corner = flake.position + 0.2 * (vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 0.5);
  colour = confetti_has_Tint(gl_InstanceIndex) ? confetti_get_Tint(gl_InstanceIndex).colour : vec3(1.0);
  emit(corner, corner - flake.velocity * push.dt);
}
