#pragma once

#include "throng/kernel/kernel.hpp"

inline glm::vec3 noise(glm::vec3 at) { return glm::vec3(at.y, at.z, at.x); }
