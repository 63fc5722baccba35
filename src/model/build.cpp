#include "throng/model/build.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "model/label.hpp"

namespace throng {

using detail::fail;
using detail::subject_of;

std::optional<std::uint32_t> find_node(const Model& model, std::string_view name) noexcept {
  const auto node = std::ranges::find(model.nodes, name, &Node::name);
  if (node == model.nodes.end()) return std::nullopt;
  return static_cast<std::uint32_t>(node - model.nodes.begin());
}

NodeMask make_mask(const Model& model, std::string name, std::uint32_t root) {
  const std::size_t count = model.nodes.size();
  if (root >= count)
    fail(ErrorCode::out_of_range, "{}: there is no node {}; it has {}", subject_of(model), root, count);
  std::vector<std::vector<std::uint32_t>> children(count);
  for (std::uint32_t node = 0; node < count; ++node) {
    const std::optional<std::uint32_t> parent = model.nodes[node].parent;
    if (parent && *parent < count && node != root) children[*parent].push_back(node);
  }
  NodeMask mask{std::move(name), std::vector<float>(count)};
  for (std::vector<std::uint32_t> pending{root}; !pending.empty();) {
    const std::uint32_t node = pending.back();
    pending.pop_back();
    mask.weights[node] = 1;
    pending.insert(pending.end(), children[node].begin(), children[node].end());
  }
  return mask;
}

}  // namespace throng
