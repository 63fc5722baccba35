#version 460
// A bone is a dart that faces the eye, wide at the parent's joint and pointed at the child's. Its three corners name
// both nodes, and their coordinates say how far along it and to which side they are.

#extension GL_EXT_control_flow_attributes : require

#include "vertex.glsl"

// Drawn this much nearer, a bone shows through its own body, but not through the character in front.
const float lift = 0.55;

void main() {
  const uint row = rows.at[gl_InstanceIndex];
  // A loop, so that the long code that samples a node is there only once.
  vec3 parent = vec3(0.0);
  vec3 child = vec3(0.0);
  [[dont_unroll]] for (uint end = 0u; end < 2u; ++end) {
    parent = child;
    const mat4x3 node = throng_node_matrix(crowd, throng_character(rig, row), vertex_source[end]);
    child = throng_placement(rig, row) * vec4(node[3], 1.0);
  }
  coordinates = vertex_coordinates;
  colour = vertex_colour;
  const vec3 across = cross(child - parent, parent - frame.eye);
  const float half_width = min(0.2 * distance(parent, child), 0.022);
  const vec3 corner = mix(parent, child, vertex_coordinates.x) +
                      vertex_coordinates.y * half_width * across * inversesqrt(max(dot(across, across), 1e-30));
  const float nearer = min(lift / distance(corner, frame.eye), 0.5);
  gl_Position = frame.view_projection * vec4(mix(corner, frame.eye, nearer), 1.0);
}
