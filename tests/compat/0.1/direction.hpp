#pragma once

#include <throng/kernel/kernel.hpp>
#include <throng/scene/scene.hpp>

namespace compat::direction {
using namespace throng::kernel;

struct Heard {
  uint clicks;
  uint taken;
  Cue cue;
};
THRONG_FIELDS(Heard, clicks, taken, cue);

THRONG_KERNEL void direct(LocalTransform& at, Heard& heard, Animator animator) {
  at.translation += animator.root_motion().translation;
  heard.clicks = animator.event_count(0u, 0.25f);
  heard.taken = animator.cross_fade(Cue{.clip = 1u}, 1.0f);
  animator.set_layer(3u, Cue{.clip = 0u, .mask = Cue::none});
  animator.seek(3u, 1.5f);
  animator.set_rate(3u, 4.0f);
  animator.set_playing(3u, false);
  animator.set_wrap(3u, Wrap::clamp);
  animator.set_weight(3u, 0.25f, 0.0f);
  heard.cue = animator.layer(3u);
}

THRONG_KERNEL void recast(const Actor& actor, const WorldTransform& place, Heard& heard,
                          Without<Driven, SkinnedBy, Socket, Parent, LocalMatrix, PreviousWorldTransform>) {
  heard.clicks = actor.playback == Side::gpu ? 1u : 0u;
  heard.taken = uint(place.matrix[3].x);
}

}  // namespace compat::direction
