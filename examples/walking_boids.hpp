#pragma once

#include <throng/kernel/kernel.hpp>
#include <throng/scene/scene.hpp>

using namespace throng::kernel;

struct Velocity {
  vec3 value;
};
THRONG_FIELDS(Velocity, value);

/// The clip that a boid is fading in or playing, and the layer that has it.
struct Gait {
  uint clip = Cue::none;
  uint layer = 0;
};
THRONG_FIELDS(Gait, clip, layer);

constexpr float sight = 2.5f;
constexpr float field_radius = 11.0f;
constexpr uint walk_clip = 0;
constexpr uint run_clip = 1;

THRONG_KERNEL void scatter(LocalTransform& at, Velocity& velocity, Random random) {
  const vec3 draw = random.uniform3();
  at.translation = (vec3(draw.x, 0.5f, draw.y) * 2.0f - 1.0f) * field_radius;
  velocity.value = vec3(cos(draw.z * 6.283f), 0.0f, sin(draw.z * 6.283f));
}

// Boids keep apart and in line, circle the field, and hurry through its eastern half.
THRONG_KERNEL void steer(LocalTransform& at, Velocity& velocity, Neighbours<LocalTransform> grid,
                         Before<Velocity> velocities, Param<float> dt) {
  const vec3 here = at.translation;
  vec3 along = vec3(0.0f);
  vec3 away = vec3(0.0f);
  float count = 0.0f;
  for (Neighbour other : grid.within(here, sight)) {
    const vec3 offset = other.position - here;
    const float closeness = 1.0f / (dot(offset, offset) + 0.05f);
    along += velocities.get(other.entity).value;
    away -= offset * closeness * closeness;
    count += 1.0f;
  }
  const vec3 around = vec3(here.z, 0.0f, -here.x) / field_radius;
  const vec3 home = here * min(field_radius - length(here), 0.0f) / field_radius;
  const vec3 heading = normalize(velocity.value + (along / count + away * 3.0f + around * 2.0f + home * 2.0f) * dt);
  velocity.value = heading * mix(1.2f, 3.6f, smoothstep(-3.0f, 5.0f, here.x));
  at.translation += velocity.value * dt;
  at.rotation = angleAxis(atan2(heading.x, heading.z), vec3(0.0f, 1.0f, 0.0f));
}

// A runner keeps running a little below the speed at which it began, so that gaits do not flicker.
THRONG_KERNEL void choose_gait(Gait& gait, const Velocity& velocity, Random random, Animator animator) {
  const float speed = length(velocity.value);
  const uint clip = speed > (gait.clip == run_clip ? 2.0f : 2.3f) ? run_clip : walk_clip;
  if (clip != gait.clip) {
    gait.clip = clip;
    gait.layer = animator.cross_fade(Cue{.clip = clip, .time = random.uniform()}, 0.3f);
  }
  animator.set_rate(gait.layer, speed / (clip == run_clip ? 3.6f : 1.3f));
}
