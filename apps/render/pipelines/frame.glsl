// What stays the same through a picture: `FrameUniforms` in bindings.hpp.
layout(set = 0, binding = 0, std140) uniform Frame {
  mat4 view_projection;
  mat4 shadow_projection;
  mat3 rays;
  vec3 eye;
  float haze_distance;
  vec3 sun;
  float shadow_reach;
  vec3 marked_feet;
  uint marked_row;
  float step_seconds;
}
frame;

const uint nobody = 0xffffffffu;
const vec3 mark_colour = vec3(1.0, 0.58, 0.01);
