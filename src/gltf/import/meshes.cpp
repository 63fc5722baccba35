#include <algorithm>
#include <cmath>
#include <numeric>

#include "gltf/decode/draco.hpp"
#include "gltf/import/attributes.hpp"
#include "gltf/import/import.hpp"

namespace throng::detail::gltf {
namespace {

std::vector<glm::vec3> read_positions(const Attributes& attributes) {
  const std::optional<Accessor> accessor = attributes.find("POSITION", {3});
  if (!accessor) return {};
  std::vector<glm::vec3> positions = attributes.in.accessors.elements<glm::vec3>(*accessor);
  require_finite(attributes.names, "POSITION", *accessor, floats_of(positions));
  return positions;
}

/// Degenerate triangles leave exporters with NaN normals and tangents. Such a value only shades, so it is not an error.
void zero_non_finite(const Attributes& attributes, std::string_view name, std::span<float> floats) {
  for (float& value : floats) {
    if (std::isfinite(value)) continue;
    attributes.in.warnings.add(attributes.names, "{} holds {}, which is taken as 0", name, value);
    value = 0;
  }
}

template <class T>
std::vector<T> read_shading(const Attributes& attributes, std::string_view name) {
  std::optional<Accessor> accessor = attributes.find(name, {3, 4});
  if (!accessor) return {};
  accessor->normalized = true;  // Integers can mean nothing else here.
  std::vector<T> values = attributes.in.accessors.elements(*accessor, T(1.0f));
  zero_non_finite(attributes, name, floats_of(values));
  return values;
}

std::vector<glm::vec2> read_texture_coordinates(const Attributes& attributes, const TextureMapping& mapping) {
  const std::string name = fmt::format("TEXCOORD_{}", mapping.set);
  std::optional<Accessor> accessor = attributes.find(name, {2, 4});
  if (!accessor && mapping.set != 0) {
    attributes.in.warnings.add(attributes.names, "its material needs {}; TEXCOORD_0 is used instead", name);
    accessor = attributes.find("TEXCOORD_0", {2, 4});
  }
  if (!accessor) return {};
  std::vector<glm::vec2> coordinates = attributes.in.accessors.elements<glm::vec2>(*accessor);
  for (glm::vec2& coordinate : coordinates) coordinate = mapping.transform * glm::vec3(coordinate, 1.0f);
  zero_non_finite(attributes, name, floats_of(coordinates));
  return coordinates;
}

std::vector<std::uint32_t> read_corners(const Import& in, const Element& element, std::size_t vertices) {
  if (const std::optional<Accessor> accessor = in.accessors.find(element, "indices", {1})) {
    check_limit(element, accessor->count, max_indices, "indices");
    return in.accessors.indices(*accessor);
  }
  in.budget.spend(element, vertices * sizeof(std::uint32_t));
  std::vector<std::uint32_t> corners(vertices);
  std::iota(corners.begin(), corners.end(), 0U);
  return corners;
}

std::vector<std::uint32_t> read_triangles(const Import& in, const Element& element, std::size_t vertices) {
  const std::uint64_t mode = element.whole("mode", static_cast<unsigned>(Topology::triangles));
  if (mode > static_cast<unsigned>(Topology::fan)) element.fail("mode is {}, not one from 0 to 6", mode);
  const auto topology = static_cast<Topology>(mode);
  if (topology < Topology::triangles) return {};

  std::vector<std::uint32_t> corners = read_corners(in, element, vertices);
  if (topology == Topology::triangles) {
    if (const std::size_t spare = corners.size() % 3; spare != 0) {
      in.warnings.add(element, "{} corners do not make whole triangles; the rest are ignored", corners.size());
      corners.resize(corners.size() - spare);
    }
    return corners;
  }
  in.budget.spend(element, 3 * corners.size() * sizeof(std::uint32_t));
  std::vector<std::uint32_t> triangles;
  triangles.reserve(3 * corners.size());
  for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
    if (topology == Topology::strip) {
      triangles.insert(triangles.end(), {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]});
    } else {
      triangles.insert(triangles.end(), {corners[i + 1], corners[i + 2], corners[0]});
    }
  }
  return triangles;
}

void read_morph_targets(const Import& in, const Element& element, Primitive& primitive) {
  for (const Element target : element.list("targets", "morph target")) {
    const Attributes attributes{.in = in, .names = target, .vertex_count = primitive.positions.size()};
    primitive.morph_targets[target.index()] = {.positions = read_positions(attributes),
                                               .normals = read_shading<glm::vec3>(attributes, "NORMAL"),
                                               .tangents = read_shading<glm::vec3>(attributes, "TANGENT")};
  }
}

void read_geometry(const Import& in, const Element& element, const TextureMapping& mapping, SkinSize skin,
                   Primitive& primitive) {
  std::optional<DracoMesh> draco;
  if (const Element compression = element.extension(draco_extension)) {
    draco = decode_draco(compression, in.views.of(compression).bytes, in.budget);
  }
  Attributes attributes{.in = in, .names = element.object("attributes"), .draco = draco ? &*draco : nullptr};
  primitive.positions = read_positions(attributes);
  const std::size_t vertices = primitive.positions.size();
  if (vertices == 0) {
    in.warnings.add(element, "it has no positions, and is left empty");
    return;
  }
  attributes.vertex_count = vertices;
  primitive.normals = read_shading<glm::vec3>(attributes, "NORMAL");
  primitive.tangents = read_shading<glm::vec4>(attributes, "TANGENT");
  primitive.colours = read_shading<glm::vec4>(attributes, "COLOR_0");
  primitive.texture_coordinates = read_texture_coordinates(attributes, mapping);
  read_influences(attributes, skin, primitive);
  read_morph_targets(in, element, primitive);

  primitive.triangles = draco ? std::move(draco->triangles) : read_triangles(in, element, vertices);
  for (const std::uint32_t corner : primitive.triangles) {
    if (corner >= vertices) element.fail("its indices refer to vertex {}, but it has {} vertices", corner, vertices);
  }
}

Mesh read_mesh(const Import& in, const Element& element, std::span<const TextureMapping> mappings, SkinSize skin) {
  const List materials = in.root.list("materials", "material");
  const List primitives = element.list("primitives", "primitive");
  const std::size_t targets = morph_targets_of(element);
  in.budget.spend(element, primitives.size() * (sizeof(Primitive) + targets * sizeof(MorphTarget)));

  Mesh mesh{.name = element.name(), .primitives = std::vector<Primitive>(primitives.size())};
  for (const Element source : primitives) {
    Primitive& primitive = mesh.primitives[source.index()];
    primitive.material = source.index_into(materials, "material");
    primitive.morph_targets.resize(targets);
    if (const std::size_t own = source.list("targets", "morph target").size(); own != targets) {
      in.warnings.add(source, "it has {} of its mesh's {} morph targets; the rest do not move it", own, targets);
    }
    read_geometry(in, source, primitive.material ? mappings[*primitive.material] : TextureMapping(), skin, primitive);
  }
  return mesh;
}

}  // namespace

std::size_t morph_targets_of(const Element& mesh) {
  std::size_t targets = 0;
  for (const Element primitive : mesh.list("primitives", "primitive")) {
    targets = std::max<std::size_t>(targets, primitive.list("targets", "morph target").size());
  }
  return targets;
}

void read_meshes(const Import& in, std::span<const TextureMapping> mappings, Model& model) {
  const List meshes = in.root.list("meshes", "mesh");
  std::vector<SkinSize> smallest_skins(meshes.size());
  for (const Node& node : model.nodes) {
    if (!node.skin) continue;
    const SkinSize skin{.skin = *node.skin, .joints = model.skins[*node.skin].joints.size()};
    if (skin.joints < smallest_skins[*node.mesh].joints) smallest_skins[*node.mesh] = skin;
  }
  for (const Element mesh : meshes) model.meshes.push_back(read_mesh(in, mesh, mappings, smallest_skins[mesh.index()]));
}

}  // namespace throng::detail::gltf
