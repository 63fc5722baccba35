#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

namespace throng::apps {

/// Where a picture is seen from. The world is in metres, with y up and the ground at y = 0. A camera does not look
/// straight up or down.
struct Camera {
  glm::vec3 eye{0.0f, 2.0f, 5.0f};
  glm::vec3 target{0.0f};
  float field_of_view = 0.6f;  ///< Radians from the top of the picture to its bottom.
};

/// Columns that take (x, y, 1), with x and y from -1 to 1 rightwards and down the picture, to the ray through that
/// point. A ray goes one metre ahead. `aspect` is the width over the height.
[[nodiscard]] glm::mat3 rays_of(const Camera& camera, float aspect);

/// From the world to Vulkan's clip space, with depth falling from 1 just before the eye to 0 at infinity.
[[nodiscard]] glm::mat4 view_projection(const Camera& camera, float aspect);

/// From the world to a shadow map that covers what the camera sees up to `reach` metres ahead, most finely near the
/// eye. `sun` points at the sun, above the horizon. Depth rises towards it.
[[nodiscard]] glm::mat4 shadow_projection(const Camera& camera, float aspect, const glm::vec3& sun, float reach);

}  // namespace throng::apps
