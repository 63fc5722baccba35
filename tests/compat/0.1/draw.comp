#version 460
#include "throng/anim/crowd.glsl"

layout(push_constant, scalar) uniform Push {
  uvec2 verdict;
  uint row;
  uint empty_row;
  ThrongRigView rig;
  ThrongSkinnedView skinned;
}
push;

#include "verdict.glsl"

// Since the frame before, the robot of robot.hpp has gone from x = 0 to 10, and lifted for one second.
void main() {
  const ThrongRigView rig = push.rig;
  const uint row = push.row;
  if (stage == 0u) {
    EXPECT(rig.rows > row && throng_character(rig, row).generation != 0u);
    EXPECT(throng_is_posed(rig, row) && !throng_is_posed(rig, push.empty_row));
    EXPECT(throng_placement(rig, row)[3].x == 10.0 && throng_previous_placement(rig, row)[3].x == 0.0);
  } else if (stage == 1u) {
    const ThrongVertex vertex = throng_vertex(rig, row, 0u, 1u);
    EXPECT(is_at(vertex.position, vec3(11, 2, 0)) && is_at(vertex.normal, vec3(0, 0, 1)));
  } else if (stage == 2u) {
    EXPECT(distance(throng_tangent(rig, row, 0u, 1u), vec4(1, 0, 0, -1)) < 1e-4);
  } else if (stage == 3u) {
    EXPECT(is_at(throng_previous_position(rig, row, 0u, 1u), vec3(1, 1, 0)));
  } else if (stage == 4u) {
    EXPECT(is_at(throng_skin_matrix(rig, row, 0u, 1u, false)[3], vec3(0, 1, 0)));
    EXPECT(abs(throng_morph_weight(rig, row, 0u, 0u, false) - 0.5) < 1e-4);
    const vec4 sphere = throng_bounds(rig, row);
    const ThrongBox box = throng_posed_bounds(rig, row);
    EXPECT(distance(sphere.xyz, vec3(11, 2, 0)) <= sphere.w && box.low.x > 5.0 && box.high.x > 10.99);

    EXPECT(push.skinned.count == 1u && is_at(throng_skinned_vertex(push.skinned, 0u, 1u).position, vec3(11, 2, 0)));
    EXPECT(distance(throng_skinned_tangent(push.skinned, 0u, 1u), vec4(1, 0, 0, -1)) < 1e-4);
    EXPECT(is_at(throng_skinned_previous_position(push.skinned, 0u, 1u), vec3(1, 1, 0)));
  }
  FINISH(5u);
}
