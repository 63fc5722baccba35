#pragma once

#include <glm/vec3.hpp>

#include "throng/core/fields.hpp"

// The components that most cases move.
namespace throng::bench {

struct Position {
  glm::vec3 value;
};
THRONG_FIELDS(Position, value);

struct Velocity {
  glm::vec3 value;
};
THRONG_FIELDS(Velocity, value);

}  // namespace throng::bench
