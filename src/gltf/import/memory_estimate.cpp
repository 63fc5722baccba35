// A file can ask for far more than its own size. Adding up its largest requests first refuses such a file at once, and
// not after the whole budget has been allocated.

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "gltf/decode/draco.hpp"
#include "gltf/import/import.hpp"

namespace throng::detail::gltf {
namespace {

/// Works out from the JSON alone how much memory each skin, mesh, node and clip will take. Each figure is at most what
/// the step that reads the element spends.
class MemoryEstimate {
 public:
  MemoryEstimate(const Import& in, std::span<const TextureMapping> mappings)
      : accessors_(in.root.list("accessors", "accessor")),
        materials_(in.root.list("materials", "material")),
        meshes_(in.root.list("meshes", "mesh")),
        nodes_(in.root.list("nodes", "node")),
        mappings_(mappings) {
    for (const Element mesh : meshes_) morph_targets_.push_back(morph_targets_of(mesh));
  }

  [[nodiscard]] std::uint64_t skin_bytes(const Element& skin) const {
    return sizeof(glm::mat4) * elements(skin, "inverseBindMatrices", max_nodes);
  }

  [[nodiscard]] std::uint64_t mesh_bytes(const Element& mesh) const {
    std::uint64_t bytes = 0;
    for (const Element primitive : mesh.list("primitives", "primitive")) {
      bytes += sizeof(Primitive) + morph_targets_[mesh.index()] * sizeof(MorphTarget);
      const Element attributes = primitive.object("attributes");
      if (vertices(attributes, "POSITION") == 0) continue;
      for (const Element target : primitive.list("targets", "morph target")) bytes += shape_bytes(target);
      // Draco's data has counts of its own, and the accessors' may be those from before compression.
      if (primitive.extension(draco_extension)) continue;
      bytes += shape_bytes(attributes) + sizeof(glm::vec4) * vertices(attributes, "COLOR_0");
      bytes += texture_coordinate_bytes(primitive) + influence_bytes(attributes) + triangle_bytes(primitive);
    }
    return bytes;
  }

  [[nodiscard]] std::uint64_t morph_weights(const Element& node) const {
    const std::optional<std::uint32_t> mesh = node.index_into(meshes_, "mesh");
    return mesh ? morph_targets_[*mesh] : 0;
  }

  [[nodiscard]] std::uint64_t clip_bytes(const Element& animation) const {
    const List samplers = animation.list("samplers", "sampler");
    std::uint64_t floats = 0;
    for (const Element channel : animation.list("channels", "channel")) {
      const std::uint64_t width = value_width(channel_target(channel, nodes_));
      const std::optional<std::uint32_t> index = channel.index_into(samplers, "sampler");
      if (!index || width == 0) continue;
      const Element sampler = samplers[*index];
      const std::uint64_t keys = elements(sampler, "input", max_keys);
      const std::uint64_t needed = keys * width * (sampler.text_or_nothing("interpolation") == "CUBICSPLINE" ? 3 : 1);
      floats += keys + std::min(needed, elements(sampler, "output", needed) * components(sampler, "output"));
    }
    return sizeof(float) * floats;
  }

 private:
  /// Of the accessor that a member refers to. A count past `limit` has an error of its own.
  [[nodiscard]] std::uint64_t elements(const Element& user, std::string_view key, std::uint64_t limit) const {
    const std::optional<std::uint32_t> index = user.index_into(accessors_, key);
    return index ? std::min(accessors_[*index].whole("count", 0), limit) : 0;
  }

  [[nodiscard]] std::uint64_t components(const Element& user, std::string_view key) const {
    const std::optional<std::uint32_t> index = user.index_into(accessors_, key);
    const std::string_view type = index ? accessors_[*index].text_or_nothing("type") : "";
    if (type == "VEC4") return 4;
    if (type == "VEC3") return 3;
    return type == "VEC2" ? 2 : 1;
  }

  [[nodiscard]] std::uint64_t vertices(const Element& attributes, std::string_view name) const {
    return elements(attributes, name, max_vertices);
  }

  [[nodiscard]] std::uint64_t shape_bytes(const Element& attributes) const {
    return sizeof(glm::vec3) *
           (vertices(attributes, "POSITION") + vertices(attributes, "NORMAL") + vertices(attributes, "TANGENT"));
  }

  [[nodiscard]] std::uint64_t texture_coordinate_bytes(const Element& primitive) const {
    const Element attributes = primitive.object("attributes");
    const std::optional<std::uint32_t> material = primitive.index_into(materials_, "material");
    const std::uint64_t count =
        vertices(attributes, fmt::format("TEXCOORD_{}", material ? mappings_[*material].set : 0));
    return sizeof(glm::vec2) * (count > 0 ? count : vertices(attributes, "TEXCOORD_0"));
  }

  /// A joint and a weight are held as they are read, and again when the sets are joined.
  [[nodiscard]] std::uint64_t influence_bytes(const Element& attributes) const {
    constexpr std::string_view prefix = "JOINTS_";
    std::uint64_t influences = 0;
    for (const std::string_view name : attributes.keys()) {
      if (!name.starts_with(prefix)) continue;
      const std::uint64_t weighted = vertices(attributes, fmt::format("WEIGHTS_{}", name.substr(prefix.size())));
      influences += std::min(vertices(attributes, name), weighted) * components(attributes, name);
    }
    return 2 * (sizeof(std::uint32_t) + sizeof(float)) * influences;
  }

  [[nodiscard]] std::uint64_t triangle_bytes(const Element& primitive) const {
    const std::uint64_t mode = primitive.whole("mode", static_cast<unsigned>(Topology::triangles));
    if (mode < static_cast<unsigned>(Topology::triangles)) return 0;
    const std::uint64_t corners = primitive.index_into(accessors_, "indices")
                                      ? elements(primitive, "indices", max_indices)
                                      : vertices(primitive.object("attributes"), "POSITION");
    // A strip or a fan is also written out as triangles.
    return sizeof(std::uint32_t) * corners * (mode == static_cast<unsigned>(Topology::triangles) ? 1 : 4);
  }

  /// Zero for a channel that is ignored.
  [[nodiscard]] std::uint64_t value_width(const ChannelTarget& target) const {
    if (!target.node) return 0;
    if (target.path == "weights") return morph_weights(nodes_[*target.node]);
    if (target.path == "rotation") return 4;
    return target.path == "translation" || target.path == "scale" ? 3 : 0;
  }

  List accessors_;
  List materials_;
  List meshes_;
  List nodes_;
  std::span<const TextureMapping> mappings_;
  std::vector<std::size_t> morph_targets_;  // By mesh.
};

}  // namespace

void check_memory_estimate(const Import& in, std::span<const TextureMapping> mappings) {
  const MemoryEstimate estimate(in, mappings);
  Budget trial = in.budget;
  for (const Element skin : in.root.list("skins", "skin")) trial.spend(skin, estimate.skin_bytes(skin));
  for (const Element mesh : in.root.list("meshes", "mesh")) trial.spend(mesh, estimate.mesh_bytes(mesh));
  for (const Element node : in.root.list("nodes", "node")) {
    trial.spend(node, sizeof(Node) + sizeof(float) * estimate.morph_weights(node));
  }
  for (const Element animation : in.root.list("animations", "animation")) {
    trial.spend(animation, estimate.clip_bytes(animation));
  }
}

}  // namespace throng::detail::gltf
