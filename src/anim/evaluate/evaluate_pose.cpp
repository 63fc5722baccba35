#include "throng/anim/pose.hpp"

#include "anim/evaluate/layer_codec.hpp"
#include "anim/rig/bounds.hpp"
#include "anim/rig/rig_data.hpp"

namespace throng {
namespace detail {
namespace {

using namespace sampling;

std::vector<vec4> blend_morph_weights(const RigData& rig, std::span<const Layer> layers) {
  const LayerCodec codec(rig, 0);
  const TgMix cursors = codec.mix(layers);
  std::vector<vec4> groups(rig.skeleton.morph_groups);
  for (uint group = 0; group < groups.size(); ++group)
    groups[group] = tg_morph_weights(rig.skeleton.view(), cursors, group);
  return groups;
}

/// One vertex of a part, in the planes that throng/anim/detail/deform.glsl describes.
struct PackedVertex {
  TgBlob blob;
  const PartRecord& part;
  uint index;

  [[nodiscard]] uvec4 words(uint first, uint plane) const { return blob[first + plane * part.vertex_count + index]; }

  /// An attribute, moved by the plane that each target has `stride` planes on from `targets`.
  [[nodiscard]] vec4 morphed(uint plane, uint targets, uint stride, std::span<const vec4> weights) const {
    vec4 value = uintBitsToFloat(words(plane, 0));
    for (uint target = 0; target < part.morph_targets; ++target) {
      const float weight = weights[part.first_morph_group + target / 4][static_cast<int>(target % 4)];
      value += weight * uintBitsToFloat(words(targets, stride * target));
    }
    return value;
  }

  [[nodiscard]] vec3 position(std::span<const vec4> weights) const {
    return morphed(part.planes, part.morph_planes, 2, weights);
  }

  [[nodiscard]] vec3 normal(std::span<const vec4> weights) const {
    return morphed(part.planes + part.vertex_count, part.morph_planes + part.vertex_count, 2, weights);
  }

  [[nodiscard]] vec4 tangent(std::span<const vec4> weights) const {
    if (part.tangent_planes == 0) return vec4(0);
    return morphed(part.tangent_planes, part.tangent_planes + part.vertex_count, 1, weights);
  }

  [[nodiscard]] mat3x4 matrix(std::span<const mat3x4> matrices) const {
    if (part.influence_sets == 0) return matrices[part.first_matrix];
    mat3x4 sum(0.0f);
    for (uint set = 0; set < part.influence_sets; ++set) {
      const vec4 weights = uintBitsToFloat(words(part.planes, 2 + 2 * set));
      const uvec2 joints =
          set == 0 ? uvec2(words(part.planes, 0).w, words(part.planes, 1).w) : uvec2(words(part.planes, 1 + 2 * set));
      for (int i = 0; i < 4 && weights[i] != 0; ++i) {
        sum += matrices[part.first_matrix + (joints[i / 2] >> i % 2 * 16 & 0xffff)] * weights[i];
      }
    }
    return sum;
  }
};

vec3 unit_or_zero(const vec3& direction) {
  const float square = dot(direction, direction);
  return square > 1e-36f ? direction / std::sqrt(square) : vec3(0);
}

float handedness(const mat3x4& rows) { return glm::determinant(glm::mat3(rows)) < 0 ? -1.0f : 1.0f; }

/// By the inverse transpose, found from cofactors so that a flattened shape has normals too.
vec3 transform_normal(const mat3x4& rows, const vec3& normal) {
  const glm::mat3 linear(rows);
  const glm::mat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
  return unit_or_zero(normal * cofactors) * handedness(rows);
}

Vertices deform(const RigData& rig, std::span<const glm::mat4> nodes, std::span<const vec4> weights) {
  std::vector<mat3x4> matrices;
  matrices.reserve(rig.skeleton.bindings.size());
  for (const Binding& binding : rig.skeleton.bindings) {
    matrices.push_back(tg_compose(rows_of(nodes[binding.node]), binding.inverse_bind));
  }
  Vertices vertices;
  vertices.positions.reserve(rig.meshes.vertex_count);
  vertices.normals.reserve(rig.meshes.vertex_count);
  vertices.tangents.reserve(rig.meshes.vertex_count);
  for (const PartRecord& part : rig.meshes.records) {
    for (uint index = 0; index < part.vertex_count; ++index) {
      const PackedVertex vertex{rig.meshes.blob.data(), part, index};
      const mat3x4 rows = vertex.matrix(matrices);
      vertices.positions.push_back(vec4(vertex.position(weights), 1) * rows);
      vertices.normals.push_back(transform_normal(rows, vertex.normal(weights)));
      const vec4 tangent = vertex.tangent(weights);
      vertices.tangents.emplace_back(unit_or_zero(vec3(tangent) * glm::mat3(rows)), tangent.w * handedness(rows));
    }
  }
  return vertices;
}

}  // namespace
}  // namespace detail

Pose evaluate_pose(const Rig& rig, std::span<const Layer> layers, const glm::mat4& placement) {
  const detail::RigData& data = detail::data_of(rig);
  Pose pose{.nodes = std::vector<glm::mat4>(rig.node_count())};
  evaluate_nodes(rig, layers, placement, pose.nodes);
  pose.vertices = detail::deform(data, pose.nodes, detail::blend_morph_weights(data, layers));
  return pose;
}

Box evaluate_bounds(const Rig& rig, std::span<const glm::mat4> nodes) {
  const detail::RigData& data = detail::data_of(rig);
  data.check_node_count(nodes.size());
  // A skinned vertex lies among the places that its joints would each take it to.
  Box box = detail::empty_box;
  for (std::size_t matrix = 0; const detail::Binding& binding : data.skeleton.bindings) {
    const detail::Quad* quads = &data.meshes.blob[data.meshes.box_quad(matrix++)];
    const auto half_size = std::bit_cast<glm::vec4>(quads[1]);
    if (half_size.x < 0) continue;
    const glm::mat3x4 rows = detail::sampling::tg_compose(detail::rows_of(nodes[binding.node]), binding.inverse_bind);
    const glm::vec3 centre = std::bit_cast<glm::vec4>(quads[0]) * rows;
    const glm::vec3 reach = half_size * glm::mat3x4(glm::abs(rows[0]), glm::abs(rows[1]), glm::abs(rows[2]));
    box = {glm::min(box.low, centre - reach), glm::max(box.high, centre + reach)};
  }
  return box;
}

}  // namespace throng
