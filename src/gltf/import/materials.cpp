#include <algorithm>
#include <cmath>
#include <map>

#include "gltf/decode/image.hpp"
#include "gltf/import/import.hpp"

namespace throng::detail::gltf {
namespace {

/// Turns materials' references to textures into the model's images. It decodes each image once, when it is first used.
class Textures {
 public:
  Textures(const Import& in, std::vector<Image>& decoded)
      : in_(in),
        textures_(in.root.list("textures", "texture")),
        images_(in.root.list("images", "image")),
        decoded_(decoded) {}

  /// The model's image for a material's reference to a texture. One that cannot be had only warns.
  std::optional<std::uint32_t> image_for(const Element& reference) {
    try {
      const std::optional<std::uint32_t> texture = reference.index_into(textures_, "index");
      return texture ? image_of(textures_[*texture]) : std::nullopt;
    } catch (const Error& error) {
      in_.warnings.add_alone(fmt::format("{}; the texture is left out", error.what()));
      return std::nullopt;
    }
  }

 private:
  std::optional<std::uint32_t> image_of(const Element& texture) {
    const std::optional<std::uint32_t> source = texture.index_into(images_, "source");
    if (!source) texture.fail("it has no PNG or JPEG source");
    const auto [known, is_new] = known_.try_emplace(*source);
    if (!is_new) return known->second;
    const Element image = images_[*source];
    const auto decode = [&](std::string_view bytes) { return decode_image(image, bytes, in_.budget, in_.warnings); };
    decoded_.push_back(in_.views.is_named_by(image) ? decode(in_.views.of(image).bytes)
                                                    : decode(in_.files.read(image)));
    return known->second = static_cast<std::uint32_t>(decoded_.size() - 1);
  }

  const Import& in_;
  List textures_;
  List images_;
  std::vector<Image>& decoded_;
  std::map<std::uint32_t, std::optional<std::uint32_t>> known_;
};

/// The member's numbers, with those that it lacks taken from `vector`.
template <class Vector>
Vector read_vector(const Element& element, std::string_view key, Vector vector) {
  const std::vector<float> numbers = element.numbers(key);
  std::copy_n(numbers.begin(), std::min<std::size_t>(numbers.size(), Vector::length()), &vector.x);
  return vector;
}

TextureMapping read_mapping(const Element& reference) {
  const Element transform = reference.extension("KHR_texture_transform");
  const glm::vec2 scale = read_vector(transform, "scale", glm::vec2(1.0f));
  const float angle = transform.number("rotation", 0);
  return {.set = (transform.has("texCoord") ? transform : reference).whole("texCoord", 0),
          .transform = {glm::vec2(std::cos(angle), -std::sin(angle)) * scale.x,
                        glm::vec2(std::sin(angle), std::cos(angle)) * scale.y,
                        read_vector(transform, "offset", glm::vec2(0.0f))}};
}

float read_alpha_cutoff(const Element& material, float alpha) {
  const std::string_view mode = material.text("alphaMode");
  if (mode == "MASK") return material.number("alphaCutoff", 0.5f);
  // Cutting at half of the material's own alpha keeps the outline of hair and leaves, and does not lose glass.
  return mode == "BLEND" ? std::max(alpha / 2, 1.0f / 255) : 0.0f;
}

/// Where a material keeps its base colour, which depends on its workflow.
struct BaseColour {
  glm::vec4 factor;
  Element texture;
};

BaseColour read_base_colour(const Element& material) {
  const Element glossy = material.extension("KHR_materials_pbrSpecularGlossiness");
  const Element surface = glossy ? glossy : material.object("pbrMetallicRoughness");
  return {.factor = read_vector(surface, glossy ? "diffuseFactor" : "baseColorFactor", glm::vec4(1.0f)),
          .texture = surface.object(glossy ? "diffuseTexture" : "baseColorTexture")};
}

}  // namespace

std::vector<TextureMapping> read_materials(const Import& in, Model& model) {
  std::vector<TextureMapping> mappings;
  for (const Element element : in.root.list("materials", "material")) {
    const BaseColour colour = read_base_colour(element);
    model.materials.push_back({.name = element.name(),
                               .base_colour = colour.factor,
                               .alpha_cutoff = read_alpha_cutoff(element, colour.factor.a)});
    mappings.push_back(read_mapping(colour.texture));
  }
  return mappings;
}

void read_images(const Import& in, Model& model) {
  Textures textures(in, model.images);
  for (const Element element : in.root.list("materials", "material")) {
    model.materials[element.index()].base_colour_image = textures.image_for(read_base_colour(element).texture);
  }
}

}  // namespace throng::detail::gltf
