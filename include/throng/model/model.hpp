#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

#include "throng/model/clip.hpp"
#include "throng/model/mesh.hpp"
#include "throng/model/transform.hpp"

namespace throng {

struct Node {
  std::string name;
  std::optional<std::uint32_t> parent;  ///< May come before or after its child.
  Transform rest;
  /// The local matrix, when it has a shear that `rest` cannot express. It replaces `rest`; no clip may move the node.
  std::optional<glm::mat4> matrix;
  std::optional<std::uint32_t> mesh;
  std::optional<std::uint32_t> skin;  ///< Deforms the mesh's skinned primitives, which then ignore this node's place.
  std::vector<float> morph_weights;   ///< At rest; one for each morph target of the mesh.
  bool in_scene = true;               ///< False for a node that is posed, since it may be a joint, but not shown.
};

struct Skin {
  std::string name;
  std::vector<std::uint32_t> joints;             ///< Nodes.
  std::vector<glm::mat4> inverse_bind_matrices;  ///< One a joint.
};

/// A character or a scene as plain data. All indices refer to its own arrays.
struct Model {
  std::string name;  ///< What errors call it, such as its file's name.
  std::vector<Node> nodes;
  std::vector<Skin> skins;
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<Image> images;
  std::vector<Clip> clips;
};

/// Throws an error that names the first element that breaks a rule given in these headers: a cycle, an index out of
/// range, counts that disagree or a number that is not finite. A valid model is safe to index without checks.
void validate(const Model& model);

}  // namespace throng
