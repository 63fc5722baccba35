// Skins the characters that the culler has listed, as they are now and as they were a frame ago.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "throng/anim/crowd.glsl"

#include "camera.glsl"

layout(push_constant, scalar) uniform Push {
  ThrongRigView rig;
  ThrongWords visible_rows;
}
push;

// By limb: legs, arms, body and head.
const vec3 palette[] = {vec3(0.2, 0.4, 0.8), vec3(0.2, 0.4, 0.8), vec3(1.0, 0.8, 0.6),
                        vec3(1.0, 0.8, 0.6), vec3(0.8, 0.2, 0.2), vec3(1.0, 0.8, 0.6)};

void main() {
  const uint row = push.visible_rows.at[gl_InstanceIndex];
  colour = palette[gl_VertexIndex / 4];
  emit(throng_vertex(push.rig, row, 0, gl_VertexIndex).position.xy,
       throng_previous_position(push.rig, row, 0, gl_VertexIndex).xy);
}
