#include "anim/models.hpp"

#include <algorithm>
#include <numeric>

namespace throng::test {

Transform ModelMaker::transform() {
  return {vector(), glm::normalize(glm::quat(between(-1, 1), vector())), glm::vec3(1) + vector(0.05f)};
}

Model ModelMaker::nodes(Shape shape, std::uint32_t count) {
  std::vector<std::uint32_t> shuffled(count);
  std::iota(shuffled.begin(), shuffled.end(), 0);
  std::ranges::shuffle(shuffled, random_);
  Model model{.name = "made", .nodes = std::vector<Node>(count)};
  for (std::uint32_t i = 0; i < count; ++i) {
    Node& node = model.nodes[shuffled[i]];
    node.rest = transform();
    if (i == 0 || (shape == Shape::forest && i % 3 == 0)) continue;
    const std::uint32_t parents[] = {below(i), i - 1, 0, (i - 1) / 2, (i - 1) / 2 * 2, i - 1};
    node.parent = shuffled[parents[static_cast<int>(shape)]];
  }
  return model;
}

std::vector<float> ModelMaker::times(std::uint32_t count) {
  std::vector<float> result{between(0, 0.3f)};
  while (result.size() < count) result.push_back(result.back() + between(0.2f, 2) / static_cast<float>(count));
  return result;
}

std::vector<float> ModelMaker::value(Property property, std::size_t targets) {
  const auto [t, r, s] = transform();
  if (property == Property::translation) return {t.x, t.y, t.z};
  if (property == Property::rotation) return {r.x, r.y, r.z, r.w};
  if (property == Property::scale) return {s.x, s.y, s.z};
  std::vector<float> weights(targets);
  for (float& weight : weights) weight = between(-0.5f, 1);
  return weights;
}

Curve ModelMaker::curve(Property property, std::size_t targets, Interpolation interpolation,
                        std::vector<float> key_times) {
  Curve result{.interpolation = interpolation, .times = std::move(key_times)};
  for (std::size_t key = 0; key < result.times.size(); ++key) {
    const std::vector<float> floats = value(property, targets);
    const auto add_tangent = [&] {
      if (interpolation != Interpolation::cubic) return;
      for (std::size_t i = 0; i < floats.size(); ++i) result.values.push_back(between(-0.5f, 0.5f));
    };
    add_tangent();
    result.values.insert(result.values.end(), floats.begin(), floats.end());
    add_tangent();
  }
  return result;
}

void ModelMaker::add_clip(Model& model, Keys keys, std::uint32_t key_count) {
  Clip clip{.name = "clip " + std::to_string(model.clips.size())};
  const std::vector<float> common = times(key_count);
  for (std::uint32_t node = 0; node < model.nodes.size(); ++node) {
    const std::size_t targets = model.nodes[node].morph_weights.size();
    for (const Property property :
         {Property::translation, Property::rotation, Property::scale, Property::morph_weights}) {
      if (property == Property::morph_weights ? targets == 0 : model.nodes[node].matrix.has_value()) continue;
      if (keys == Keys::mixed && below(5) == 0) continue;
      const bool own = keys == Keys::own || (keys == Keys::mixed && below(2) == 0);
      const auto interpolation = keys == Keys::shared ? Interpolation::linear : static_cast<Interpolation>(below(3));
      clip.channels.push_back(
          {node, property, curve(property, targets, interpolation, own ? times(1 + below(key_count)) : common)});
    }
  }
  model.clips.push_back(std::move(clip));
}

std::uint32_t ModelMaker::add_skin(Model& model, std::uint32_t joints) {
  Skin& skin = model.skins.emplace_back();
  for (std::uint32_t joint = 0; joint < joints; ++joint) {
    skin.joints.push_back(below(model.nodes.size()));
    skin.inverse_bind_matrices.push_back(to_matrix(transform()));
  }
  return static_cast<std::uint32_t>(model.skins.size() - 1);
}

Primitive ModelMaker::primitive(std::uint32_t vertices, std::uint32_t influences, std::uint32_t joints,
                                std::uint32_t targets) {
  Primitive result{.influences = influences, .morph_targets = std::vector<MorphTarget>(targets)};
  for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
    result.positions.push_back(vector());
    result.normals.push_back(glm::normalize(vector()));
    for (MorphTarget& target : result.morph_targets) {
      target.positions.push_back(vector(0.3f));
      target.normals.push_back(vector(0.1f));
    }
    // One influence, which may be any, dominates; some of the others are zero.
    std::vector<float> weights(influences);
    for (float& weight : weights) weight = std::max(0.0f, between(-0.1f, 0.3f)) / static_cast<float>(influences);
    if (influences > 0) weights[below(influences)] += 1 - std::accumulate(weights.begin(), weights.end(), 0.0f);
    for (const float weight : weights) {
      result.weights.push_back(weight);
      result.joints.push_back(below(joints));
    }
  }
  return result;
}

void ModelMaker::add_mesh(Model& model, std::uint32_t node, std::vector<Primitive> primitives,
                          std::optional<std::uint32_t> skin) {
  model.nodes[node].mesh = model.meshes.size();
  model.nodes[node].skin = skin;
  model.meshes.push_back({.primitives = std::move(primitives)});
  model.nodes[node].morph_weights = value(Property::morph_weights, morph_target_count(model.meshes.back()));
}

Model ModelMaker::character(std::uint32_t count) {
  Model model = nodes(Shape::bush, count);
  add_mesh(model, 0, {primitive(150, 4, count, 5), primitive(3, 2, count, 5)}, add_skin(model, count));
  add_mesh(model, 1, {primitive(7, 0, 0)});
  for (const Keys keys : {Keys::shared, Keys::own, Keys::mixed}) add_clip(model, keys);
  return model;
}

Model ModelMaker::layered_character(std::uint32_t count) {
  Model model = character(count);
  for (Primitive& primitive : model.meshes[0].primitives) {
    for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
      primitive.tangents.emplace_back(glm::normalize(vector()), vertex % 2 == 0 ? 1 : -1);
      for (MorphTarget& target : primitive.morph_targets) target.tangents.push_back(vector(0.1f));
    }
  }
  add_clip(model, Keys::mixed);
  model.clips.back().additive = true;
  for (const char* name : {"first", "second"}) {
    NodeMask& mask = model.masks.emplace_back(NodeMask{name});
    while (mask.weights.size() < count) mask.weights.push_back(std::clamp(between(-0.5f, 1.5f), 0.0f, 1.0f));
    mask.weights[0] = between(0.3f, 0.7f);  // The node that morphs.
  }
  return model;
}

std::vector<Layer> ModelMaker::layers(const Model& model) {
  std::vector<Layer> result(1 + below(max_layers));
  for (Layer& layer : result) {
    layer = {.clip = below(model.clips.size()),
             .time = between(-0.5f, 2),
             .rate = between(-2, 2),
             .weight = between(0.1f, 0.9f),
             .wrap = static_cast<Wrap>(below(3))};
    if (!model.masks.empty() && below(2) == 0) layer.mask = below(model.masks.size());
  }
  return result;
}

Model single_channel(Property property, Curve curve) {
  return {.name = "single", .nodes = {Node{}}, .clips = {{.channels = {{0, property, std::move(curve)}}}}};
}

Model moving_point(float duration) {
  Model model = stopwatch(duration);
  model.nodes[0].mesh = 0;
  model.meshes = {{.primitives = {{.positions = {{0, 0, 0}}}}}};
  return model;
}

}  // namespace throng::test
