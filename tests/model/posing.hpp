#pragma once

#include <algorithm>
#include <vector>

#include "throng/model/model.hpp"

// Poses a model as glTF's specification says, with none of the library's code for curves.
namespace throng::test::figures {

inline glm::quat quat_of(glm::vec4 value) { return glm::normalize(glm::quat(value.w, value.x, value.y, value.z)); }

inline glm::vec4 sample(const Channel& channel, float time) {
  const auto& [interpolation, times, values] = channel.curve;
  const bool turns = channel.property == Property::rotation;
  const bool cubic = interpolation == Interpolation::cubic;
  const auto at = [&channel, turns, cubic](std::size_t key, std::size_t part) {
    const float* floats = &channel.curve.values[(cubic ? 3 * key + part : key) * (turns ? 4 : 3)];
    return glm::vec4(floats[0], floats[1], floats[2], turns ? floats[3] : 0);
  };
  const auto next = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
  if (next == 0) return at(0, 1);
  if (next == times.size() || interpolation == Interpolation::step) return at(next - 1, 1);
  const float gap = times[next] - times[next - 1];
  const float t = (time - times[next - 1]) / gap;
  if (cubic) {
    return (2 * t * t * t - 3 * t * t + 1) * at(next - 1, 1) + gap * (t * t * t - 2 * t * t + t) * at(next - 1, 2) +
           (3 * t * t - 2 * t * t * t) * at(next, 1) + gap * (t * t * t - t * t) * at(next, 0);
  }
  if (!turns) return glm::mix(at(next - 1, 1), at(next, 1), t);
  const glm::quat turn = glm::slerp(quat_of(at(next - 1, 1)), quat_of(at(next, 1)), t);
  return {turn.x, turn.y, turn.z, turn.w};
}

inline glm::mat4 posed(const Model& model, const Clip& clip, std::uint32_t node, float time) {
  Transform local = model.nodes[node].rest;
  for (const Channel& channel : clip.channels) {
    if (channel.node != node) continue;
    if (channel.property == Property::translation) local.translation = sample(channel, time);
    if (channel.property == Property::rotation) local.rotation = quat_of(sample(channel, time));
    if (channel.property == Property::scale) local.scale = sample(channel, time);
  }
  const std::optional<std::uint32_t> parent = model.nodes[node].parent;
  return (parent ? posed(model, clip, *parent, time) : glm::mat4(1)) * to_matrix(local);
}

inline glm::vec3 place(const Model& model, const Clip& clip, std::uint32_t node, float time) {
  return posed(model, clip, node, time)[3];
}

}  // namespace throng::test::figures
