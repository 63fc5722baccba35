// What stays the same through a picture: `FrameUniforms` in bindings.hpp.
layout(set = 0, binding = 0, std140) uniform Frame {
  mat4 view_projection;
  mat4 shadow_projection;
  mat3 rays;
  vec3 eye;
  float haze_distance;
  vec3 sun;
  float shadow_reach;
}
frame;
