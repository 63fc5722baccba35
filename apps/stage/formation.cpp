#include "stage/formation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/transform.hpp>

#include "throng/anim/pose.hpp"

#include "stage/random_sequence.hpp"

namespace throng::apps {
namespace {

constexpr float person_height = 1.9f;
constexpr float march_heading = -0.55f;  // Radians. A stride shows best from a little to one side.
constexpr float wedge_slope = 0.72f;
constexpr glm::vec3 y_axis(0.0f, 1.0f, 0.0f);

/// An axis-aligned bounding box, which leaves out points that are not finite.
struct Box {
  glm::vec3 low{std::numeric_limits<float>::max()};
  glm::vec3 high{std::numeric_limits<float>::lowest()};

  void include(const glm::vec3& point) {
    if (!std::isfinite(glm::dot(point, point))) return;
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  [[nodiscard]] bool empty() const { return low.x > high.x; }
};

/// The boxes around some poses from all through the clips; or around the rest pose, if there are none.
std::vector<Box> pose_boxes(const Model& model, const Rig& rig, std::span<const std::uint32_t> clips,
                            const glm::mat4& placement) {
  const std::set<std::uint32_t> distinct(clips.begin(), clips.end());
  const int moments = distinct.size() > 8 ? 3 : 9;
  std::vector<Layer> layers(distinct.empty() ? 1 : 0);
  for (const std::uint32_t clip : distinct) {
    for (int moment = 0; moment < moments; ++moment)
      layers.push_back({.clip = clip, .time = rig.clips()[clip].duration * moment / moments});
  }
  std::vector<Box> boxes;
  for (const Layer& layer : layers) {
    const std::vector<glm::vec3> positions = evaluate_pose(rig, {&layer, 1}, placement).vertices.positions;
    Box box;
    for (const Part& part : rig.parts()) {
      if (!is_shown(model, part)) continue;
      for (const glm::vec3& position : std::span(positions).subspan(part.first_vertex, part.vertex_count))
        box.include(position);
    }
    if (!box.empty()) boxes.push_back(box);
  }
  return boxes;
}

/// Moves a camera, without turning it, to the nearest place from which it sees all the points, with the lowest of them
/// at the bottom of its picture.
Camera framing(Camera camera, float aspect, std::span<const glm::vec3> points) {
  constexpr float used = 0.9f;  // Of the picture's width and height.
  const glm::mat3 rays = rays_of(camera, aspect) * glm::mat3(glm::scale(glm::vec3(used, used, 1)));
  const glm::mat3 to_view = glm::inverse(rays);
  // An eye sees a point past its right edge when it has a greater x - z than the eye has, and so on.
  glm::vec2 right_bottom(std::numeric_limits<float>::lowest());
  glm::vec2 left_top(std::numeric_limits<float>::max());
  for (const glm::vec3& point : points) {
    const glm::vec3 seen = to_view * point;
    right_bottom = glm::max(right_bottom, glm::vec2(seen) - seen.z);
    left_top = glm::min(left_top, glm::vec2(seen) + seen.z);
  }
  const float depth = std::min(left_top.x - right_bottom.x, left_top.y - right_bottom.y) / 2;
  camera.eye = rays * glm::vec3((left_top.x + right_bottom.x) / 2, right_bottom.y + depth, depth);
  camera.target = camera.eye + rays[2] * glm::length(camera.eye);
  return camera;
}

}  // namespace

Formation::Formation(const Model& model, const Rig& rig, std::span<const std::uint32_t> clips) {
  const glm::mat4 heading = glm::rotate(march_heading, y_axis);
  std::vector<Box> boxes = pose_boxes(model, rig, clips, heading);
  if (boxes.empty()) boxes.push_back({glm::vec3(0.0f), glm::vec3(0.0f)});
  Box all;
  glm::vec3 usual(0.0f);
  for (const Box& box : boxes) {
    all.include(box.low);
    all.include(box.high);
    usual += (box.high - box.low) / static_cast<float>(boxes.size());
  }
  const glm::vec3 size = all.high - all.low;
  const float largest = std::max({size.y, 0.7f * size.x, 0.7f * size.z});
  const float scale = largest > 1e-18f ? person_height / largest : 1.0f;
  // A toe that dips in one pose should not leave all the others in the air.
  const auto grounded = boxes.begin() + std::ssize(boxes) / 4;
  std::ranges::nth_element(boxes, grounded, {}, [](const Box& box) { return box.low.y; });
  const float floor = std::min(grounded->low.y, all.low.y + 0.03f * size.y);
  const glm::vec3 feet(all.low.x + size.x / 2, floor, all.low.z + size.z / 2);
  to_stage_ = glm::scale(glm::vec3(scale)) * glm::translate(-feet) * heading;
  size_ = glm::max(scale * size, 0.1f);
  spacing_ = 0.55f + 1.1f * scale * glm::vec2(usual.x, usual.z);
}

void Formation::for_each_place(std::uint32_t count, FunctionRef<void(const Place&)> visit) const {
  RandomSequence random(2);
  const float stray = 0.26f * std::min(spacing_.x, spacing_.y);
  for (std::uint32_t rank = 0, placed = 0; placed < count; ++rank) {
    const float behind = static_cast<float>(rank) * spacing_.y;
    const auto files = std::max(
        static_cast<std::uint32_t>(std::ceil(2 * wedge_slope * (behind + std::sqrt(behind)) / spacing_.x)), 1U);
    // From the middle outwards, so that a rank that is not full stays in the middle.
    for (std::uint32_t file = 0; file < files && placed < count; ++file, ++placed) {
      const float outwards = static_cast<float>(file + (files % 2 == 0 ? 1 - file % 2 : file % 2)) / 2;
      const float unruly = placed == 0 ? 0.0f : 1.0f;
      const glm::vec3 place{(file % 2 == 0 ? outwards : -outwards) * spacing_.x + unruly * random.within(stray), 0,
                            unruly * random.within(stray) - behind};
      const float turn = unruly * random.within(0.22f);
      const float height = 1 + unruly * random.within(0.07f);
      visit({place, turn, height});
    }
  }
}

glm::mat4 Formation::placement(const Place& place) const {
  return glm::translate(place.position) * glm::rotate(place.heading, y_axis) * glm::scale(glm::vec3(place.scale)) *
         to_stage_;
}

Shot Formation::shot(std::uint32_t count, float aspect) const {
  const float root = std::sqrt(static_cast<float>(count));
  const glm::mat4 from_stage = glm::inverse(to_stage_);
  std::vector<glm::vec3> corners;
  for_each_place(std::min(count, 100 + static_cast<std::uint32_t>(root / 12)), [&](const Place& place) {
    for (int corner = 0; corner < 8; ++corner) {
      const glm::vec3 unit = glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - glm::vec3(0.5f, 0, 0.5f);
      corners.emplace_back(placement(place) * from_stage * glm::vec4(unit * size_, 1.0f));
    }
  });
  const Camera camera =
      framing({.eye = glm::vec3(0.0f), .target = {0, -0.19f, -1}, .field_of_view = 0.6f}, aspect, corners);
  const float depth = root * std::sqrt(spacing_.x * spacing_.y / wedge_slope);
  const float away = glm::length(camera.eye);
  return {.camera = camera,
          .haze_distance = 220 + 6 * away + 0.25f * depth,
          .shadow_reach = std::min(1.3f * (away + depth + 4), 40 + 4 * away)};
}

}  // namespace throng::apps
