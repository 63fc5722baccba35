#pragma once

#include <algorithm>
#include <cstdint>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "throng/model/mesh.hpp"

#include "render/camera.hpp"

namespace throng::test {

/// Strong colours, which neither the ground nor the sky has.
enum class Hue { none, red, green, blue, magenta };

inline glm::ivec3 pixel_at(const Image& picture, glm::ivec2 at) {
  const std::size_t first = 4 * (std::size_t{picture.width} * at.y + at.x);
  return {picture.pixels.at(first), picture.pixels.at(first + 1), picture.pixels.at(first + 2)};
}

inline Hue hue_at(const Image& picture, glm::ivec2 at) {
  const glm::ivec3 colour = pixel_at(picture, at);
  const int brightest = std::max({colour.r, colour.g, colour.b});
  const auto weak = [&](int channel) { return 5 * channel < 2 * brightest; };
  if (weak(colour.g)) return weak(colour.b) ? Hue::red : (weak(colour.r) ? Hue::blue : Hue::magenta);
  return weak(colour.r) && weak(colour.b) ? Hue::green : Hue::none;
}

/// A camera's projection as glm makes it, apart from the renderer's own.
struct Lens {
  Lens(const apps::Camera& camera, glm::vec2 pixels)
      : size(pixels),
        matrix(glm::perspective(camera.field_of_view, size.x / size.y, 0.1f, 1000.0f) *
               glm::lookAt(camera.eye, camera.target, {0, 1, 0})) {}

  /// From the picture's top left.
  [[nodiscard]] glm::vec2 pixel_of(const glm::vec3& point) const {
    const glm::vec4 clip = matrix * glm::vec4(point, 1);
    return (glm::vec2(clip.x, -clip.y) / clip.w + 1.0f) / 2.0f * size;
  }

  glm::vec2 size;
  glm::mat4 matrix;
};

}  // namespace throng::test
