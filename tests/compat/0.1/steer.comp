#version 460
#include "throng/anim/character.glsl"
#include "throng/anim/control.glsl"

layout(push_constant, scalar) uniform Push {
  uvec2 verdict;
  ThrongCrowdView crowd;
  ThrongCharacter me;
}
push;

#include "verdict.glsl"

// The robot of robot.hpp stands at x = 10. It has lifted and walked, each at half weight, for half a second.
void main() {
  const ThrongCrowdView crowd = push.crowd;
  const ThrongCharacter me = push.me;
  if (stage == 0u) {
    EXPECT(throng_contains(crowd, me) &&
           !throng_contains(crowd, ThrongCharacter(me.rig, me.rig_generation, me.row, 0u)));
    EXPECT(is_at(throng_placement(crowd, me)[3], vec3(10, 0, 0)));
  } else if (stage == 1u) {
    EXPECT(is_at(throng_node_matrix(crowd, me, 1u)[3], vec3(0, 1.25, 0)));
  } else if (stage == 2u) {
    const ThrongTransform arm = throng_node_transform(crowd, me, 1u);
    EXPECT(is_at(arm.translation, vec3(0, 1.25, 0)) && is_at(arm.scale, throng_identity.scale) &&
           arm.rotation.w > 0.99);
  } else if (stage == 3u) {
    EXPECT(abs(throng_node_morph_weight(crowd, me, 2u, 0u) - 0.125) < 1e-4);
  } else if (stage == 4u) {
    EXPECT(is_at(throng_to_matrix(throng_root_motion(crowd, me))[3], vec3(0.5, 0, 0)));
  } else if (stage == 5u) {
    EXPECT(throng_event_count(crowd, me, 0u, 0.25) == 1u);
    const ThrongLayer layer = throng_layer(crowd, me, 0u);
    EXPECT(layer.clip == 0u && layer.time == 0.5 && layer.rate == 1.0 && layer.weight == 0.5);
    EXPECT(layer.playing && layer.wrap == throng_loop && layer.mask == throng_none);

    EXPECT(throng_teleport(crowd, me, mat4x3(1.0)) && throng_set_placement(crowd, me, mat4x3(2.0)));
  } else if (stage == 6u) {
    const uint taken = throng_cross_fade(crowd, me, throng_layer_of(1u), 1.0);
    EXPECT(taken >= 2u && taken != throng_none);
  } else if (stage == 7u) {
    ThrongLayer layer = throng_layer_of(0u);
    layer.wrap = throng_clamp;
    layer.mask = 0u;
    EXPECT(throng_set_layer(crowd, me, 3u, layer));
    EXPECT(throng_seek(crowd, me, 3u, 1.5) && throng_set_rate(crowd, me, 3u, 4.0));
  } else if (stage == 8u) {
    EXPECT(throng_set_playing(crowd, me, 3u, false) && throng_set_wrap(crowd, me, 3u, throng_ping_pong));
  } else if (stage == 9u) {
    EXPECT(throng_set_weight(crowd, me, 3u, 0.25, 0.0));
    EXPECT(throng_override_node(crowd, me, 1u, mat4x3(1.0)) && throng_override_morph_weight(crowd, me, 2u, 0u, 3.0));
  }
  FINISH(10u);
}
