#version 460

#include "vertex.glsl"

layout(location = 2) out vec3 position;
layout(location = 3) out vec3 normal;
layout(location = 4) flat out uint marked;

// Zero stays zero.
uint scramble(uint bits) {
  bits = (bits ^ bits >> 15) * 0x9E3779B1u;
  bits = (bits ^ bits >> 13) * 0x85EBCA6Bu;
  return bits >> 16;
}

void main() {
  const uint row = rows.at[gl_InstanceIndex];
  const ThrongVertex vertex = fetch_vertex(row);
  // The palette's place is in the hash, so that a character's choices from two palettes are unrelated.
  colour.rgb *= tints.at[vertex_source.z + scramble(row * (2u * vertex_source.z + 1u)) % vertex_source.w];
  marked = uint(row == frame.marked_row);
  position = vertex.position;
  normal = vertex.normal;
  gl_Position = frame.view_projection * vec4(vertex.position, 1.0);
}
