#pragma once

#include "throng/kernel/kernel.hpp"
#include "throng/scene/scene.hpp"

namespace play {

using namespace throng::kernel;

enum class Verb : uint { start, seek, set_rate, pause, clamp, fade_out, cross_fade, weigh, listen, nothing };
THRONG_ENUM(Verb, start, seek, set_rate, pause, clamp, fade_out, cross_fade, weigh, listen, nothing);

struct Order {
  Verb verb = Verb::nothing;
  uint clip = 0;
  float number = 0;
};
THRONG_FIELDS(Order, verb, clip, number);

struct Seen {
  Cue first_layer;
  uint events = 0;
  uint taken = 0;
};
THRONG_FIELDS(Seen, first_layer, events, taken);

struct Nest {
  Actor actor;
};
THRONG_FIELDS(Nest, actor);

THRONG_KERNEL void obey(Seen& seen, Animator animator, Param<Order> order) {
  if (order.verb == Verb::start) animator.set_layer(0u, Cue{.clip = order.clip, .time = order.number});
  if (order.verb == Verb::seek) animator.seek(0u, order.number);
  if (order.verb == Verb::set_rate) animator.set_rate(0u, order.number);
  if (order.verb == Verb::pause) animator.set_playing(0u, false);
  if (order.verb == Verb::clamp) animator.set_wrap(0u, Wrap::clamp);
  if (order.verb == Verb::fade_out) animator.set_weight(0u, 0.0f, order.number);
  if (order.verb == Verb::cross_fade) seen.taken = animator.cross_fade(Cue{.clip = order.clip}, order.number);
  if (order.verb == Verb::weigh) animator.set_weight(0u, order.number, 0.0f);
  if (order.verb == Verb::listen) seen.events = animator.event_count(0u, order.number);
  seen.first_layer = animator.layer(0u);
}

THRONG_KERNEL void roam(LocalTransform& at, Seen& seen, Animator animator) {
  const LocalTransform step = animator.root_motion();
  at.translation += at.rotation * (at.scale * step.translation);
  at.rotation = normalize(at.rotation * step.rotation);
  seen.events += animator.event_count(0u);
}

THRONG_KERNEL void hatch(Entity self, const Nest& nest, Commands commands) {
  commands.spawn(LocalTransform{.translation = vec3(0.0f, 0.0f, 7.0f)}, nest.actor);
  commands.destroy(self);
}

THRONG_KERNEL void close_circle(Entity self, const Parent& parent, Commands commands, Param<Entity> last) {
  if (!parent.entity) commands.set(self, Parent{last});
}

THRONG_KERNEL void lift(LocalTransform& at, Without<Parent> /*roots*/) { at.translation.y += 1.0f; }

}  // namespace play
