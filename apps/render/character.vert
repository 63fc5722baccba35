#version 460

#include "throng/anim/crowd.glsl"

#include "frame.glsl"

layout(constant_id = 0) const bool casts_shadow = false;

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Tints { vec3 at[]; };

layout(push_constant, scalar) uniform Push {
  ThrongRigView rig;
  uvec2 rows;
  Tints tints;
  float alpha_cutoff;
};

layout(location = 0) in uvec4 corner_source;  // Part, vertex, first tint and count of tints.
layout(location = 1) in vec2 corner_coordinates;
layout(location = 2) in vec4 corner_colour;

layout(location = 0) out vec2 coordinates;
layout(location = 1) out vec4 colour;
layout(location = 2) out vec3 position;
layout(location = 3) out vec3 normal;

// Zero stays zero.
uint scramble(uint bits) {
  bits = (bits ^ bits >> 15) * 0x9E3779B1u;
  bits = (bits ^ bits >> 13) * 0x85EBCA6Bu;
  return bits >> 16;
}

void main() {
  const uint row = ThrongWords(rows).at[gl_InstanceIndex];
  const ThrongVertex vertex = throng_vertex(rig, row, corner_source.x, corner_source.y);
  coordinates = corner_coordinates;
  colour = corner_colour;
  if (casts_shadow) {
    gl_Position = frame.shadow_projection * vec4(vertex.position, 1.0);
    return;
  }
  // The palette's place is in the hash, so that a character's choices from two palettes are unrelated.
  colour.rgb *= tints.at[corner_source.z + scramble(row * (2u * corner_source.z + 1u)) % corner_source.w];
  position = vertex.position;
  normal = vertex.normal;
  gl_Position = frame.view_projection * vec4(vertex.position, 1.0);
}
