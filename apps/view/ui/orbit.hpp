#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "render/renderer.hpp"

namespace throng::apps {

/// A camera that circles a point, and stays above the ground. Drags are in heights of the picture, x to the right and y
/// down.
class Orbit {
 public:
  /// Starts as `camera`, and circles the point of its line of sight that is nearest to `subject`.
  Orbit(const Camera& camera, const glm::vec3& subject);

  void turn(glm::vec2 drag);
  /// Slides over the ground.
  void pan(glm::vec2 drag);
  /// Goes nearer for positive steps of the wheel.
  void zoom(float steps);
  /// Goes close to the character that stands at `feet`.
  void focus(const glm::vec3& feet);

  /// With haze and shadows that reach as far as suits the distance.
  [[nodiscard]] Shot shot() const;

 private:
  glm::vec3 centre_{0.0f};
  float distance_ = 0;
  float yaw_ = 0;
  float pitch_ = 0;
  float field_of_view_;
};

}  // namespace throng::apps
