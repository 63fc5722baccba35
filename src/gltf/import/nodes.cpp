#include <algorithm>

#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "gltf/import/decompose.hpp"
#include "gltf/import/import.hpp"

namespace throng::detail::gltf {
namespace {

glm::mat4 made_affine(const Import& in, const Element& where, const glm::mat4& matrix) {
  const glm::vec4 last_row(0, 0, 0, 1);
  if (glm::distance(glm::row(matrix, 3), last_row) > 1e-4f) {
    in.warnings.add(where, "the last row of a matrix is not 0, 0, 0, 1, and is taken as that");
  }
  return glm::row(matrix, 3, last_row);
}

Transform read_transform(const Import& in, const Element& element) {
  Transform transform;
  if (const auto numbers = element.numbers("translation", 3); !numbers.empty()) {
    transform.translation = glm::make_vec3(numbers.data());
  }
  if (const auto numbers = element.numbers("scale", 3); !numbers.empty()) {
    transform.scale = glm::make_vec3(numbers.data());
  }
  if (const auto numbers = element.numbers("rotation", 4); !numbers.empty()) {
    const glm::dquat rotation(numbers[3], numbers[0], numbers[1], numbers[2]);
    if (glm::length(rotation) > 0) {
      transform.rotation = glm::quat(glm::normalize(rotation));
    } else {
      in.warnings.add(element, "its rotation has no length, and is taken as no rotation");
    }
  }
  return transform;
}

void read_rest_transform(const Import& in, const Element& element, Node& node) {
  node.rest = read_transform(in, element);
  const std::vector<float> numbers = element.numbers("matrix", 16);
  if (numbers.empty()) return;
  const glm::mat4 matrix = made_affine(in, element, glm::make_mat4(numbers.data()));
  if (matrix == glm::mat4(1.0f)) return;  // Some exporters write it beside the real transform.
  const Decomposition parts = decompose(matrix);
  node.rest = parts.transform;
  if (!parts.exact) node.matrix = matrix;
}

void link_children(const List& elements, std::vector<Node>& nodes) {
  for (const Element element : elements) {
    for (const std::uint32_t child : element.indices_into(elements, "children")) {
      std::optional<std::uint32_t>& parent = nodes[child].parent;
      if (parent && *parent != element.index()) {
        elements[child].fail("it is a child of both node {} and node {}", *parent, element.index());
      }
      parent = element.index();
    }
  }
}

/// A file without scenes shows every node, and one without a default shows its first scene.
void mark_scene(const Import& in, const List& elements, std::vector<Node>& nodes) {
  const List scenes = in.root.list("scenes", "scene");
  if (scenes.size() == 0) return;
  const Element scene = scenes[in.root.index_into(scenes, "scene").value_or(0)];
  std::vector<std::uint32_t> pending = scene.indices_into(elements, "nodes");
  if (pending.empty() && !nodes.empty()) in.warnings.add(scene, "it is the default scene, and has no nodes");
  for (Node& node : nodes) node.in_scene = false;
  while (!pending.empty()) {
    const std::uint32_t index = pending.back();
    pending.pop_back();
    if (std::exchange(nodes[index].in_scene, true)) continue;
    const std::vector<std::uint32_t> children = elements[index].indices_into(elements, "children");
    pending.insert(pending.end(), children.begin(), children.end());
  }
}

std::vector<glm::mat4> read_inverse_bind_matrices(const Import& in, const Element& skin, std::size_t joints) {
  constexpr std::string_view key = "inverseBindMatrices";
  const std::optional<Accessor> accessor = in.accessors.find(skin, key, {16});
  if (!accessor) return std::vector(joints, glm::mat4(1.0f));
  if (accessor->count < joints) skin.fail("{} joints but {} inverse bind matrices", joints, accessor->count);
  check_limit(skin, accessor->count, max_nodes, "inverse bind matrices");
  std::vector<glm::mat4> matrices = in.accessors.elements<glm::mat4>(*accessor);
  std::fill(matrices.begin() + static_cast<std::ptrdiff_t>(joints), matrices.end(), glm::mat4(1.0f));
  require_finite(skin, key, *accessor, floats_of(matrices));
  matrices.resize(joints);
  for (glm::mat4& matrix : matrices) matrix = made_affine(in, skin, matrix);
  return matrices;
}

}  // namespace

void read_skins(const Import& in, Model& model) {
  const List nodes = in.root.list("nodes", "node");
  for (const Element element : in.root.list("skins", "skin")) {
    Skin skin{.name = element.name(), .joints = element.indices_into(nodes, "joints")};
    skin.inverse_bind_matrices = read_inverse_bind_matrices(in, element, skin.joints.size());
    model.skins.push_back(std::move(skin));
  }
}

void read_nodes(const Import& in, Model& model) {
  const List elements = in.root.list("nodes", "node");
  const List meshes = in.root.list("meshes", "mesh");
  const List skins = in.root.list("skins", "skin");
  check_limit(in.root, elements.size(), max_nodes, "nodes");
  in.budget.spend(in.root, elements.size() * sizeof(Node));
  model.nodes.resize(elements.size());
  for (const Element element : elements) {
    Node& node = model.nodes[element.index()];
    node.name = element.name();
    read_rest_transform(in, element, node);
    node.mesh = element.index_into(meshes, "mesh");
    node.skin = element.index_into(skins, "skin");
    if (node.skin && (!node.mesh || model.skins[*node.skin].joints.empty())) node.skin.reset();
    if (element.extension("EXT_mesh_gpu_instancing")) {
      in.warnings.add(element, "EXT_mesh_gpu_instancing is not supported; its mesh is shown once");
    }
  }
  link_children(elements, model.nodes);
  mark_scene(in, elements, model.nodes);
}

void read_morph_weights(const Import& in, Model& model) {
  std::vector<std::vector<float>> defaults;
  for (const Element mesh : in.root.list("meshes", "mesh")) defaults.push_back(mesh.numbers("weights"));
  for (const Element element : in.root.list("nodes", "node")) {
    Node& node = model.nodes[element.index()];
    const std::size_t targets = node.mesh ? morph_target_count(model.meshes[*node.mesh]) : 0;
    if (targets == 0) continue;
    const std::vector<float> own = element.numbers("weights");
    const std::vector<float>& given = own.empty() ? defaults[*node.mesh] : own;
    if (!given.empty() && given.size() != targets) {
      in.warnings.add(element, "{} weights for {} morph targets; missing ones are 0", given.size(), targets);
    }
    in.budget.spend(element, targets * sizeof(float));
    node.morph_weights.resize(targets);
    std::copy_n(given.begin(), std::min(given.size(), targets), node.morph_weights.begin());
  }
}

}  // namespace throng::detail::gltf
