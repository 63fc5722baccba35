#include <algorithm>
#include <cmath>
#include <numeric>

#include "gltf/import/attributes.hpp"

namespace throng::detail::gltf {
namespace {

/// A primitive's JOINTS_n and the WEIGHTS_n that goes with it.
struct InfluenceSet {
  Accessor joints;
  Accessor weights;
};

std::vector<InfluenceSet> find_influence_sets(const Attributes& attributes) {
  constexpr std::string_view prefix = "JOINTS_";
  std::vector<InfluenceSet> sets;
  for (const std::string_view name : attributes.names.keys()) {
    if (!name.starts_with(prefix)) continue;
    const std::string partner = fmt::format("WEIGHTS_{}", name.substr(prefix.size()));
    const std::optional<Accessor> joints = attributes.find(name, {1, 4});
    if (!joints) continue;
    if (const std::optional<Accessor> weights = attributes.find(partner, {joints->width})) {
      sets.push_back({*joints, *weights});
      sets.back().weights.normalized = true;
    } else {
      attributes.in.warnings.add(attributes.names, "{} has no {}, and is ignored", name, partner);
    }
  }
  return sets;
}

/// Copies rows of `width` into the columns from `first` on of rows of `stride`.
template <class T>
void copy_columns(const std::vector<T>& from, std::size_t width, std::vector<T>& to, std::size_t first,
                  std::size_t stride) {
  for (std::size_t row = 0; row < from.size() / width; ++row) {
    std::copy_n(&from[row * width], width, &to[row * stride + first]);
  }
}

void mend_vertex(const Attributes& attributes, SkinSize skin, std::size_t vertex, std::span<std::uint32_t> joints,
                 std::span<float> weights) {
  Warnings& warnings = attributes.in.warnings;
  for (float& weight : weights) {
    if (std::isfinite(weight) && weight >= 0) continue;
    warnings.add(attributes.names, "vertex {} has a weight of {}, which is taken as 0", vertex, weight);
    weight = 0;
  }
  double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (sum == 0) {
    warnings.add(attributes.names, "vertex {} has no weight, and follows its first joint", vertex);
    sum = weights[0] = 1;
    if (joints[0] >= skin.joints) joints[0] = 0;
  } else if (std::abs(sum - 1) > 0.01) {  // More than rounding to bytes explains.
    warnings.add(attributes.names, "the weights of vertex {} sum to {:.4g}, and are scaled to sum to 1", vertex, sum);
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = static_cast<float>(weights[i] / sum);
    if (weights[i] == 0) joints[i] = 0;  // Exporters leave anything in unused places.
    if (joints[i] >= skin.joints) {
      attributes.names.fail("vertex {} uses joint {}, but skin {} has {} joints", vertex, joints[i], skin.skin,
                            skin.joints);
    }
  }
}

}  // namespace

void read_influences(const Attributes& attributes, SkinSize skin, Primitive& primitive) {
  const std::vector<InfluenceSet> sets = find_influence_sets(attributes);
  std::size_t influences = 0;
  for (const InfluenceSet& set : sets) influences += set.joints.width;
  if (influences == 0) return;

  const std::size_t vertices = primitive.positions.size();
  attributes.in.budget.spend(attributes.names, vertices * influences * (sizeof(std::uint32_t) + sizeof(float)));
  primitive.influences = static_cast<std::uint32_t>(influences);
  primitive.joints.resize(vertices * influences);
  primitive.weights.resize(vertices * influences);
  for (std::size_t first = 0; const auto& [joints, weights] : sets) {
    copy_columns(attributes.in.accessors.indices(joints), joints.width, primitive.joints, first, influences);
    copy_columns(attributes.in.accessors.floats(weights), joints.width, primitive.weights, first, influences);
    first += joints.width;
  }
  for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
    mend_vertex(attributes, skin, vertex, std::span(primitive.joints).subspan(vertex * influences, influences),
                std::span(primitive.weights).subspan(vertex * influences, influences));
  }
}

}  // namespace throng::detail::gltf
