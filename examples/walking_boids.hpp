#pragma once

#include <throng/kernel/kernel.hpp>
#include <throng/scene/scene.hpp>

using namespace throng::kernel;

constexpr float sight = 2.5f;
constexpr float field_radius = 11.0f;
constexpr uint walk_clip = 0;
constexpr uint run_clip = 1;

struct Velocity {
  vec3 value;
};
THRONG_FIELDS(Velocity, value);

/// The clip that a boid is fading in or playing, and the layer that has it.
struct Gait {
  uint clip = Cue::none;
  uint layer = 0;

  /// A runner keeps running a little below the speed at which it began, so that gaits do not flicker.
  [[nodiscard]] uint clip_for(float speed) const {
    return speed > (clip == run_clip ? 2.0f : 2.3f) ? run_clip : walk_clip;
  }
};
THRONG_FIELDS(Gait, clip, layer);

THRONG_KERNEL void scatter(LocalTransform& at, Velocity& velocity, Random random) {
  const vec3 draw = random.uniform3();
  at.translation = (vec3(draw.x, 0.5f, draw.y) * 2.0f - 1.0f) * field_radius;
  velocity.value = vec3(cos(draw.z * 6.283f), 0.0f, sin(draw.z * 6.283f));
}

// Boids keep apart and in line, circle the field, and hurry through its eastern half.
THRONG_KERNEL void steer(LocalTransform& at, Velocity& velocity, Neighbours<LocalTransform> grid,
                         Before<Velocity> velocities, Param<float> dt) {
  const vec3 here = at.translation;
  vec3 along{0}, away{0};
  float count = 0;
  for (const auto [other, position] : grid.within(here, sight)) {
    const auto offset = position - here;
    const float closeness = 1 / (dot(offset, offset) + 0.05f);
    along += velocities.get(other).value;
    away -= offset * closeness * closeness;
    ++count;
  }
  const vec3 around = vec3(here.z, 0.0f, -here.x) / field_radius;
  const vec3 home = here * min(field_radius - length(here), 0.0f) / field_radius;
  const vec3 heading = normalize(velocity.value + (along / count + away * 3.0f + around * 2.0f + home * 2.0f) * dt);
  velocity.value = heading * mix(1.2f, 3.6f, smoothstep(-3.0f, 5.0f, here.x));
  at.translation += velocity.value * dt;
  at.rotation = quatLookAt(-heading, vec3(0, 1, 0));
}

THRONG_KERNEL void choose_gait(Gait& gait, const Velocity& velocity, Random random, Animator animator) {
  const float speed = length(velocity.value);
  if (const auto clip = gait.clip_for(speed); clip != gait.clip) {
    gait.clip = clip;
    gait.layer = animator.cross_fade({.clip = clip, .time = random.uniform()}, 0.3f);
  }
  animator.set_rate(gait.layer, speed / (gait.clip == run_clip ? 3.6f : 1.3f));
}
