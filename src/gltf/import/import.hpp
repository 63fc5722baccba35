#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <glm/mat3x2.hpp>

#include "throng/model/model.hpp"

#include "gltf/decode/accessors.hpp"
#include "gltf/decode/buffer_views.hpp"
#include "gltf/io/files.hpp"
#include "gltf/json/element.hpp"
#include "gltf/json/limits.hpp"
#include "gltf/json/warnings.hpp"

namespace throng::detail::gltf {

/// Gives each step of one load the JSON, the budget, the warnings and the readers of data.
struct Import {
  Element root;
  Budget& budget;
  Warnings& warnings;
  Files& files;
  BufferViews& views;
  Accessors& accessors;
};

/// How a material's texture lies on a primitive.
struct TextureMapping {
  std::uint64_t set = 0;  ///< The n of TEXCOORD_n.
  glm::mat3x2 transform{1.0f};
};

/// How a primitive's indices make triangles, with glTF's `mode` codes. Lower codes are points and lines.
enum class Topology { triangles = 4, strip, fan };

/// What a channel drives, whether it is named directly or by a pointer.
struct ChannelTarget {
  std::optional<std::uint32_t> node;
  std::string_view path;
};

ChannelTarget channel_target(const Element& channel, const List& nodes);

/// The most that any of its primitives has.
std::size_t morph_targets_of(const Element& mesh);

// The steps, in the order in which they depend on each other.

/// All but the materials' images. Returns each material's mapping.
std::vector<TextureMapping> read_materials(const Import& in, Model& model);
/// Fails if the skins, meshes and clips are sure to need more than is left of the budget.
void check_memory_estimate(const Import& in, std::span<const TextureMapping> mappings);
void read_skins(const Import& in, Model& model);
/// All but the nodes' morph weights.
void read_nodes(const Import& in, Model& model);
void read_meshes(const Import& in, std::span<const TextureMapping> mappings, Model& model);
void read_morph_weights(const Import& in, Model& model);
void read_clips(const Import& in, Model& model);
/// Last, so that images get only the memory that the rest has left.
void read_images(const Import& in, Model& model);

}  // namespace throng::detail::gltf
