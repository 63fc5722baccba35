#version 460
// One triangle over the whole picture, behind everything.

#include "frame.glsl"

layout(location = 0) out vec3 ray;

void main() {
  const vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
  ray = frame.rays * vec3(corner, 1.0);
  gl_Position = vec4(corner, 0.0, 1.0);
}
