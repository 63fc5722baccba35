#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <throng/kernel/kernel.hpp>

struct Flake {
  glm::vec2 position;
  glm::vec2 velocity;
};
THRONG_FIELDS(Flake, position, velocity);

/// Flakes without one are white.
struct Tint {
  glm::vec3 colour;
};
THRONG_FIELDS(Tint, colour);

THRONG_KERNEL void fall(Flake& flake, throng::Param<float> dt) {
  flake.velocity.y -= 2.0f * dt;
  flake.position += flake.velocity * dt;
}
