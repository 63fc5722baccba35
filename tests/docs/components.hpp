#pragma once

#include "throng/core/fields.hpp"

struct Position {
  glm::vec3 value;
};
THRONG_FIELDS(Position, value);

struct Velocity {
  glm::vec3 value;
};
THRONG_FIELDS(Velocity, value);
