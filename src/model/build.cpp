#include "throng/model/build.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/fail.hpp"
#include "model/label.hpp"

namespace throng {

using detail::fail;
using detail::label;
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

Clip retarget(const Clip& clip, const Model& from, const Model& to) {
  std::unordered_multimap<std::string_view, std::uint32_t> by_name;
  for (std::uint32_t index = 0; const Node& node : to.nodes) by_name.emplace(node.name, index++);
  by_name.erase("");

  const std::string subject = fmt::format("{}: clip {}", subject_of(from), detail::quoted_text(clip.name));
  const auto [start, end] = time_range(clip);
  Clip result{.name = clip.name, .start = start, .end = end, .events = clip.events, .additive = clip.additive};
  for (const Channel& channel : clip.channels) {
    if (channel.node >= from.nodes.size()) {
      fail(ErrorCode::out_of_range, "{} drives node {}, but there are {}", subject, channel.node, from.nodes.size());
    }
    const Node& source = from.nodes[channel.node];
    const auto match = by_name.find(source.name);
    if (match == by_name.end()) continue;
    if (by_name.count(source.name) > 1) {
      fail(ErrorCode::invalid_argument, "{} drives {}, and {} has several nodes of that name; rename all but one",
           subject, label("node", channel.node, source.name), subject_of(to));
    }
    const std::size_t targets = to.nodes[match->second].morph_weights.size();
    if (channel.property == Property::morph_weights && targets != source.morph_weights.size()) {
      fail(ErrorCode::invalid_argument, "{} drives {} morph weights of {}, which has {} in {}; remove that channel",
           subject, source.morph_weights.size(), label("node", channel.node, source.name), targets, subject_of(to));
    }
    result.channels.push_back({match->second, channel.property, channel.curve});
  }
  if (result.channels.empty() && !clip.channels.empty()) {
    fail(ErrorCode::not_found, "{} drives no node whose name {} has; give the joints the same names", subject,
         subject_of(to));
  }
  return result;
}

}  // namespace throng
