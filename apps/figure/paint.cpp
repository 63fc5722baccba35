#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "figure/anatomy.hpp"

namespace throng::apps::figure {
namespace {

constexpr std::uint32_t texture_side = 256;

/// 1 inside an ellipse and 0 outside, with an edge `soft` of its radius wide.
float spot(glm::vec2 at, glm::vec2 centre, glm::vec2 radii, float soft = 0.2f) {
  return 1 - glm::smoothstep(1 - soft, 1 + soft, glm::length((at - centre) / radii));
}

/// `at` is the turns from the front, to either side, and the way down from the crown to the chin.
glm::vec3 face_colour(glm::vec2 at) {
  const glm::vec3 dark(0.13f, 0.11f, 0.12f);
  glm::vec3 colour = glm::mix(glm::vec3(1.0f), {1.0f, 0.84f, 0.82f}, spot(at, {0.105f, 0.63f}, {0.035f, 0.06f}, 0.9f));
  colour = glm::mix(colour, dark, spot(at, {0.062f, 0.49f}, {0.0165f, 0.060f}));
  const float brow = spot(at, {0.064f, 0.375f}, {0.030f, 0.028f}) * (1 - spot(at, {0.064f, 0.405f}, {0.040f, 0.034f}));
  colour = glm::mix(colour, {0.35f, 0.3f, 0.3f}, brow);
  const float smile =
      spot(at, {0, 0.70f}, {0.052f, 0.075f}, 0.1f) * (1 - spot(at, {0, 0.645f}, {0.075f, 0.085f}, 0.1f));
  return glm::mix(colour, {0.45f, 0.2f, 0.2f}, smile);
}

/// `down` goes from the collar to the hem.
glm::vec3 shirt_colour(float down) {
  const auto stripe = [&](float middle, float half) { return spot({0, down}, {0, middle}, {1, half}); };
  return glm::vec3(1 - 0.3f * (stripe(0, 0.04f) + stripe(0.36f, 0.055f) + stripe(0.49f, 0.022f) + stripe(1, 0.07f)));
}

glm::vec3 colour_at(glm::vec2 coordinates) {
  const auto down = [&](Band band) { return (coordinates.y - band.top) / (band.bottom - band.top); };
  if (coordinates.y < face_band.bottom) return face_colour({std::abs(coordinates.x - 0.5f), down(face_band)});
  return shirt_colour(down(shirt_band));
}

}  // namespace

Image paint_texture() {
  Image image{.width = texture_side, .height = texture_side};
  for (std::uint32_t y = 0; y < texture_side; ++y) {
    for (std::uint32_t x = 0; x < texture_side; ++x) {
      const glm::u8vec3 colour(255.0f * colour_at((glm::vec2(x, y) + 0.5f) / float{texture_side}) + 0.5f);
      image.pixels.insert(image.pixels.end(), {colour.r, colour.g, colour.b, 255});
    }
  }
  return image;
}

}  // namespace throng::apps::figure
