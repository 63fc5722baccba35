// Each invocation writes four words: where it is, the size of its dispatch, and two made of push constants of many
// kinds.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "throng/gpu/gpu.glsl"

layout(local_size_x = 2) in;

struct Pair {
  int whole;
  float real;
};

layout(push_constant, scalar) uniform Arguments {
  ThrongWords to;
  mat2 matrix;
  Pair pairs[3];
  uvec3 vector;
};

void main() {
  const uint group = (gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y) * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  const uint i = group * 2u + gl_LocalInvocationID.x;
  const Pair pair = pairs[group % 3u];
  to.at[i * 4u] = gl_GlobalInvocationID.x + 100u * gl_GlobalInvocationID.y + 10000u * gl_GlobalInvocationID.z;
  to.at[i * 4u + 1u] = gl_NumWorkGroups.x + 100u * gl_NumWorkGroups.y + 10000u * gl_NumWorkGroups.z;
  to.at[i * 4u + 2u] = uint(pair.whole + int(pair.real));
  to.at[i * 4u + 3u] = uint((matrix * vec2(1.0, 10.0)).y) + vector.z;
}
