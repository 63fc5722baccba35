#include "render/geometry/bones.hpp"

#include <cstdint>
#include <vector>

namespace throng::apps {

void add_bones(Geometry& geometry, const Model& model) {
  std::vector<bool> is_joint;
  is_joint.reserve(model.nodes.size());
  for (const Node& node : model.nodes) is_joint.push_back(model.skins.empty() && node.in_scene);
  for (const Skin& skin : model.skins) {
    for (const std::uint32_t joint : skin.joints) is_joint[joint] = true;
  }

  constexpr glm::vec4 cyan(0, 1, 1, 1);
  Batch batch{.first_index = static_cast<std::uint32_t>(geometry.indices.size()), .bones = true};
  for (std::uint32_t node = 0; node < model.nodes.size(); ++node) {
    const std::optional<std::uint32_t> parent = model.nodes[node].parent;
    if (!is_joint[node] || !parent || !is_joint[*parent]) continue;
    for (const glm::vec2 place : {glm::vec2(0, -1), glm::vec2(0, 1), glm::vec2(1, 0)}) {
      geometry.indices.push_back(static_cast<std::uint32_t>(geometry.vertices.size()));
      geometry.vertices.push_back({.source = {*parent, node}, .texture_coordinates = place, .colour = cyan});
      ++batch.index_count;
    }
  }
  for (; batch.index_count > 0 && batch.level < geometry.levels.size(); ++batch.level)
    geometry.batches.push_back(batch);
}

}  // namespace throng::apps
