// `Animator` of throng/scene/animator.hpp. It follows control.glsl, whose checks report as the kernel's own do.

struct Animator {
  ThrongCrowdView crowd;
  ThrongCharacter character;
};

// An invocation that has no row gets no character.
Animator throng_animator(uvec4 view, uvec4 clocks, uvec4 character) {
  const uvec4 own = throng_active ? character : uvec4(0u);
  const TgMember none = TgMember(uvec2(0u), uvec2(0u), 0u, 0u);
  Animator a = Animator(ThrongCrowdView(view.xy, view.z, view.w, TgStep(clocks.xy, clocks.zw), none),
                        ThrongCharacter(own.x, own.y, own.z, own.w));
  a.crowd.member = tg_find_member(a.crowd, a.character);
  return a;
}

ThrongLayer throng_animator_layer(Cue cue) {
  return ThrongLayer(cue.clip, cue.time, cue.rate, cue.weight, cue.playing, cue.wrap, cue.mask);
}

Cue throng_layer(Animator a, uint index) {
  const ThrongLayer layer = throng_layer(a.crowd, a.character, index);
  return Cue(layer.clip, layer.time, layer.rate, layer.weight, layer.playing, layer.wrap, layer.mask);
}

void throng_set_layer(Animator a, uint index, Cue cue) {
  throng_set_layer(a.crowd, a.character, index, throng_animator_layer(cue));
}

void throng_seek(Animator a, uint index, float time) { throng_seek(a.crowd, a.character, index, time); }

void throng_set_rate(Animator a, uint index, float rate) { throng_set_rate(a.crowd, a.character, index, rate); }

void throng_set_playing(Animator a, uint index, bool playing) {
  throng_set_playing(a.crowd, a.character, index, playing);
}

void throng_set_wrap(Animator a, uint index, uint wrap) { throng_set_wrap(a.crowd, a.character, index, wrap); }

void throng_set_weight(Animator a, uint index, float weight, float fade_seconds) {
  throng_set_weight(a.crowd, a.character, index, weight, fade_seconds);
}

uint throng_cross_fade(Animator a, Cue cue, float seconds) {
  return throng_cross_fade(a.crowd, a.character, throng_animator_layer(cue), seconds);
}

LocalTransform throng_root_motion(Animator a) {
  const ThrongTransform motion = throng_root_motion(a.crowd, a.character);
  const vec4 turn = motion.rotation;
  return LocalTransform(motion.translation, quat(turn.x, turn.y, turn.z, turn.w), motion.scale);
}

uint throng_event_count(Animator a, uint event) { return throng_event_count(a.crowd, a.character, event); }

uint throng_event_count(Animator a, uint event, float least_weight) {
  return throng_event_count(a.crowd, a.character, event, least_weight);
}
