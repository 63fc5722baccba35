#include "view/ui/orbit.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

namespace throng::apps {
namespace {

constexpr float waist_height = 1.0f;
constexpr float least_pitch = 0.0f;
constexpr float most_pitch = 1.5f;  // Short of straight down, where a camera has no right and left.
constexpr float least_distance = 1.0f;
constexpr float most_distance = 2000.0f;

}  // namespace

Orbit::Orbit(const Camera& camera, const glm::vec3& subject) : field_of_view_(camera.field_of_view) {
  const glm::vec3 back = glm::normalize(camera.eye - camera.target);
  yaw_ = std::atan2(back.x, back.z);
  pitch_ = std::clamp(std::asin(back.y), least_pitch, most_pitch);
  distance_ = std::clamp(glm::dot(camera.eye - subject, back), least_distance, most_distance);
  centre_ = camera.eye - distance_ * back;
  centre_.y = std::max(centre_.y, 0.1f);
}

void Orbit::turn(glm::vec2 drag) {
  constexpr float radians_a_height = 2.5f;
  yaw_ -= radians_a_height * drag.x;
  pitch_ = std::clamp(pitch_ + radians_a_height * drag.y, least_pitch, most_pitch);
}

void Orbit::pan(glm::vec2 drag) {
  const glm::vec2 metres = drag * 2.0f * distance_ * std::tan(field_of_view_ / 2);
  const glm::vec3 right(std::cos(yaw_), 0, -std::sin(yaw_));
  const glm::vec3 back(std::sin(yaw_), 0, std::cos(yaw_));
  centre_ -= metres.x * right + metres.y / std::max(std::sin(pitch_), 0.3f) * back;
}

void Orbit::zoom(float steps) {
  distance_ = std::clamp(distance_ * std::pow(0.88f, steps), least_distance, most_distance);
}

void Orbit::focus(const glm::vec3& feet) {
  centre_ = {feet.x, std::max(feet.y, 0.0f) + waist_height, feet.z};
  distance_ = 5;
}

Shot Orbit::shot() const {
  const glm::vec3 back(std::cos(pitch_) * std::sin(yaw_), std::sin(pitch_), std::cos(pitch_) * std::cos(yaw_));
  return {.camera = {.eye = centre_ + distance_ * back, .target = centre_, .field_of_view = field_of_view_},
          .haze_distance = 240 + 6 * distance_,
          .shadow_reach = 20 + 4 * distance_};
}

}  // namespace throng::apps
