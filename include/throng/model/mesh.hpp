#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace throng {

/// Displacements of a primitive's vertices at weight one. Each array is empty, or has one entry a vertex.
struct MorphTarget {
  std::vector<glm::vec3> positions{};
  std::vector<glm::vec3> normals{};
  std::vector<glm::vec3> tangents{};
};

/// Vertices that share a material. Each attribute is empty, or has one entry a position.
struct Primitive {
  std::vector<glm::vec3> positions{};
  std::vector<glm::vec3> normals{};
  std::vector<glm::vec4> tangents{};
  std::vector<glm::vec2> texture_coordinates{};  ///< For the material's texture, with its transform applied.
  std::vector<glm::vec4> colours{};              ///< Linear; multiplies the material's.

  std::uint32_t influences = 0;         ///< Joints a vertex, of any number; zero when not skinned.
  std::vector<std::uint32_t> joints{};  ///< `influences` a vertex, as indices into the skin's joints.
  std::vector<float> weights{};         ///< `influences` a vertex, none negative, summing to one.

  std::vector<MorphTarget> morph_targets{};  ///< As many in every primitive of a mesh.
  std::vector<std::uint32_t> triangles{};    ///< Three vertices each, counter-clockwise. Empty for points and lines.
  std::optional<std::uint32_t> material{};
};

struct Mesh {
  std::string name{};
  std::vector<Primitive> primitives{};
};

[[nodiscard]] inline std::size_t morph_target_count(const Mesh& mesh) {
  return mesh.primitives.empty() ? 0 : mesh.primitives.front().morph_targets.size();
}

/// Rows from the top, of sRGB red, green and blue and linear alpha, a byte each.
struct Image {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<std::uint8_t> pixels{};
};

struct Material {
  std::string name{};
  glm::vec4 base_colour{1.0f};  ///< Linear; multiplies the image's.
  std::optional<std::uint32_t> base_colour_image{};
  float alpha_cutoff = 0.0f;  ///< Surface whose alpha is below this is not drawn.
};

}  // namespace throng
