#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>

#include "throng/model/build.hpp"

#include "gltf/import/import.hpp"
#include "model/label.hpp"

namespace throng::detail::gltf {
namespace {

constexpr std::pair<std::string_view, Interpolation> interpolations[] = {
    {"STEP", Interpolation::step}, {"LINEAR", Interpolation::linear}, {"CUBICSPLINE", Interpolation::cubic}};

constexpr std::pair<std::string_view, Property> properties[] = {{"translation", Property::translation},
                                                                {"rotation", Property::rotation},
                                                                {"scale", Property::scale},
                                                                {"weights", Property::morph_weights}};

using Target = std::pair<std::uint32_t, Property>;

/// The number that follows `prefix` at the start of `text`, and what is left after it.
std::optional<std::pair<std::uint32_t, std::string_view>> split_number(std::string_view text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return std::nullopt;
  std::uint32_t number = 0;
  const char* end = text.data() + text.size();
  const auto [after, error] = std::from_chars(text.data() + prefix.size(), end, number);
  if (error != std::errc()) return std::nullopt;
  return std::pair(number, std::string_view(after, end));
}

/// Nothing for a channel that drives something other than a pose.
std::optional<Target> read_target(const Import& in, const Element& channel, const List& nodes) {
  const auto [node, path] = channel_target(channel, nodes);
  if (!node) return std::nullopt;
  for (const auto& [spelling, property] : properties) {
    if (spelling == path) return Target(*node, property);
  }
  in.warnings.add(channel, "it drives {}, which is not part of a pose, and is ignored", quoted_text(path));
  return std::nullopt;
}

void sort_keys(Curve& curve) {
  std::vector<std::size_t> order(curve.times.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {}, [&](std::size_t key) { return std::pair(curve.times[key], key); });
  const Curve unsorted = curve;
  const std::size_t floats = curve.values.size() / curve.times.size();
  for (std::size_t key = 0; key < order.size(); ++key) {
    curve.times[key] = unsorted.times[order[key]];
    std::copy_n(&unsorted.values[order[key] * floats], floats, &curve.values[key * floats]);
  }
}

void mend_times(const Import& in, const Element& sampler, Curve& curve) {
  std::vector<float>& times = curve.times;
  // A key that rounding put just before its predecessor is the far side of a jump, which sorting would turn round.
  for (std::size_t key = 1; key < times.size(); ++key) {
    const float rounding = 1e-4f + 1e-6f * std::abs(times[key]);
    if (times[key] < times[key - 1] && times[key - 1] - times[key] <= rounding) {
      in.warnings.add(sampler, "key {} is slightly earlier than the one before it, and is given that time", key);
      times[key] = times[key - 1];
    }
  }
  if (std::ranges::is_sorted(times)) return;
  in.warnings.add(sampler, "its keys are out of order, and are sorted by time");
  sort_keys(curve);
}

void mend_rotations(const Import& in, const Element& sampler, Curve& curve) {
  const bool cubic = curve.interpolation == Interpolation::cubic;
  for (std::size_t key = 0; key < curve.times.size(); ++key) {
    const auto value = std::span(curve.values).subspan(4 * (cubic ? 3 * key + 1 : key), 4);
    if (std::ranges::any_of(value, [](float component) { return std::abs(component) > 1e-12f; })) continue;
    in.warnings.add(sampler, "the rotation of key {} has no length, and is taken as no rotation", key);
    value[3] = 1;
  }
}

/// `width` is the floats in one value of the property.
Curve read_curve(const Import& in, const Element& sampler, Property property, std::size_t width) {
  Curve curve{.interpolation = sampler.choice("interpolation", interpolations, "LINEAR")};
  const bool morphs = property == Property::morph_weights;
  const Accessor input = in.accessors.get(sampler, "input", {1});
  Accessor output = in.accessors.get(sampler, "output", morphs ? Widths{1, 4} : Widths{width});
  output.normalized = output.normalized || property == Property::rotation;

  check_limit(sampler, input.count, max_keys, "keys");
  const std::size_t floats_a_key = width * (curve.interpolation == Interpolation::cubic ? 3 : 1);
  if (output.count * output.width != input.count * floats_a_key) {
    const std::size_t values_a_key = floats_a_key / output.width;
    sampler.fail("{} times but {} values{}", input.count, output.count,
                 values_a_key > 1 ? fmt::format(", where each time needs {}", values_a_key) : "");
  }
  curve.times = in.accessors.floats(input);
  curve.values = in.accessors.floats(output);
  require_finite(sampler, "input", input, curve.times);
  require_finite(sampler, "output", output, curve.values);
  mend_times(in, sampler, curve);
  if (property == Property::rotation) mend_rotations(in, sampler, curve);
  return curve;
}

std::optional<Channel> read_channel(const Import& in, const Element& element, const List& samplers, const List& nodes,
                                    Model& model) {
  const std::optional<Target> target = read_target(in, element, nodes);
  if (!target) return std::nullopt;
  const auto [index, property] = *target;
  Node& node = model.nodes[index];
  const bool morphs = property == Property::morph_weights;
  if (morphs && node.morph_weights.empty()) {
    in.warnings.add(element, "it drives the weights of node {}, which has no morph targets, and is ignored", index);
    return std::nullopt;
  }
  const std::size_t width = morphs ? node.morph_weights.size() : (property == Property::rotation ? 4 : 3);
  Curve curve = read_curve(in, element.follow(samplers, "sampler"), property, width);
  if (curve.times.empty()) {
    in.warnings.add(element, "it has no keys, and is ignored");
    return std::nullopt;
  }
  if (!morphs && node.matrix) {
    in.warnings.add(nodes[index], "a clip moves it, so the shear of its matrix is left out");
    node.matrix.reset();
  }
  return Channel{.node = index, .property = property, .curve = std::move(curve)};
}

/// By node, the curves of those of its morph weights that channels drive one by one.
using SingleWeights = std::map<std::uint32_t, std::vector<std::optional<Curve>>>;

/// False for a channel of any other kind.
bool read_single_weight(const Import& in, const Element& element, const List& samplers, const List& nodes,
                        const Model& model, SingleWeights& singles) {
  const auto [node, path] = channel_target(element, nodes);
  const auto split = split_number(path, "weights/");  // By such a path, a pointer drives one morph target alone.
  if (!node || !split || !split->second.empty()) return false;
  const std::uint32_t weight = split->first;
  const std::size_t targets = model.nodes[*node].morph_weights.size();
  if (weight >= targets) {
    in.warnings.add(element, "it drives weight {} of node {}, which has {}, and is ignored", weight, *node, targets);
    return true;
  }
  Curve curve = read_curve(in, element.follow(samplers, "sampler"), Property::morph_weights, 1);
  if (curve.times.empty()) {
    in.warnings.add(element, "it has no keys, and is ignored");
    return true;
  }
  if (!singles.contains(*node)) in.budget.spend(element, targets * sizeof(std::optional<Curve>));
  std::optional<Curve>& lane = singles.try_emplace(*node, targets).first->second[weight];
  if (lane) in.warnings.add(element, "it replaces an earlier channel for the same property of node {}", *node);
  lane = std::move(curve);
  return true;
}

Channel join_single_weights(const Import& in, const Element& animation, const Model& model, std::uint32_t node,
                            std::span<const std::optional<Curve>> lanes) {
  std::vector<float> times;
  for (const std::optional<Curve>& lane : lanes) {
    if (lane) times.insert(times.end(), lane->times.begin(), lane->times.end());
  }
  std::ranges::sort(times);
  const auto distinct = static_cast<std::uint64_t>(std::ranges::unique(times).begin() - times.begin());
  // At the most, every weight gets two cubic keys at each of those times.
  in.budget.spend(animation, 2 * distinct * (1 + 3 * lanes.size()) * sizeof(float));
  return make_channel(model, node, Property::morph_weights, lanes);
}

Clip read_clip(const Import& in, const Element& animation, Model& model) {
  const List nodes = in.root.list("nodes", "node");
  const List samplers = animation.list("samplers", "sampler");
  Clip clip{.name = animation.name()};
  std::map<Target, std::size_t> places;
  const auto add = [&](const Element& element, Channel channel) {
    const auto [place, is_new] = places.try_emplace({channel.node, channel.property}, clip.channels.size());
    if (is_new) {
      clip.channels.push_back(std::move(channel));
    } else {
      in.warnings.add(element, "it replaces an earlier channel for the same property of node {}", channel.node);
      clip.channels[place->second] = std::move(channel);
    }
  };
  SingleWeights singles;
  for (const Element element : animation.list("channels", "channel")) {
    if (read_single_weight(in, element, samplers, nodes, model, singles)) continue;
    if (auto channel = read_channel(in, element, samplers, nodes, model)) add(element, std::move(*channel));
  }
  for (const auto& [node, lanes] : singles) add(animation, join_single_weights(in, animation, model, node, lanes));
  return clip;
}

}  // namespace

ChannelTarget channel_target(const Element& channel, const List& nodes) {
  const Element target = channel.object("target");
  std::optional<std::uint32_t> node = target.index_into(nodes, "node");
  std::string_view path = target.text("path");
  // A pointer such as "/nodes/3/rotation". Those to materials, lights and cameras name no node.
  const auto pointer = split_number(target.extension("KHR_animation_pointer").text("pointer"), "/nodes/");
  if (pointer && pointer->second.starts_with('/')) {
    node = pointer->first;
    path = pointer->second.substr(1);
    if (*node >= nodes.size()) {
      target.fail("pointer refers to node {}, but the number of nodes is {}", *node, nodes.size());
    }
  }
  return {node, path};
}

void read_clips(const Import& in, Model& model) {
  for (const Element animation : in.root.list("animations", "animation")) {
    model.clips.push_back(read_clip(in, animation, model));
  }
}

}  // namespace throng::detail::gltf
