// What the characters' vertex shaders do: find where a vertex is, and pass on what surface.glsl needs.

#define THRONG_ANIM_NO_REPORTS
#include "throng/anim/character.glsl"
#include "throng/anim/crowd.glsl"

#include "frame.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Rows { uint at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Tints { vec3 at[]; };

layout(push_constant, scalar) uniform Push {
  ThrongRigView rig;
  Rows rows;
  Tints tints;
  ThrongCrowdView crowd;
  float alpha_cutoff;
};

layout(location = 0) in uvec4 vertex_source;  // Part, vertex, first tint and count of tints.
layout(location = 1) in vec2 vertex_coordinates;
layout(location = 2) in vec4 vertex_colour;

layout(location = 0) out vec2 coordinates;
layout(location = 1) out vec4 colour;

ThrongVertex fetch_vertex(uint row) {
  coordinates = vertex_coordinates;
  colour = vertex_colour;
  return throng_vertex(rig, row, vertex_source.x, vertex_source.y);
}
