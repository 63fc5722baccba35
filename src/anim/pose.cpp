#include "throng/anim/pose.hpp"

#include "anim/playback.hpp"
#include "anim/rig_data.hpp"
#include "core/fail.hpp"

namespace throng {
namespace detail {
namespace {

using namespace sampling;

/// One character's layers, located in their clips.
class Sampler {
 public:
  Sampler(const RigData& rig, std::span<const Layer> layers) : rig_(rig) {
    const LayerStates states = Playback(rig, 0).encode(layers);
    float total = 0;
    for (const LayerState& state : states) total += has_effect(state.clip, state.weight) ? state.weight : 0;
    for (const LayerState& state : states) {
      if (!has_effect(state.clip, state.weight)) continue;
      const Blob clip = rig.clip_blobs[state.clip - 1].data();
      cursors_[count_++] = make_cursor(clip, state, uvec2(0), layer_share(state.weight, total));
    }
    rest_weight_ = rest_share(total);
  }

  [[gnu::flatten]] void pose_nodes(const glm::mat4& placement, std::span<glm::mat4> nodes) const {
    const mat3x4 root = Playback(rig_, 0).encode_placement(placement);
    for (const uint index : rig_.skeleton.order) {
      const SkeletonNode& node = rig_.skeleton.nodes[index];
      const mat3x4 parent = node.parent ? rows_of(nodes[*node.parent]) : root;
      nodes[index] =
          matrix_of(compose(parent, local_matrix(skeleton(), mix(), node.slot, slot_record(skeleton(), node.slot))));
    }
  }

  [[nodiscard]] std::vector<vec4> weights() const {
    std::vector<vec4> groups(rig_.skeleton.morph_groups);
    for (uint group = 0; group < groups.size(); ++group) groups[group] = morph_weights(skeleton(), mix(), group);
    return groups;
  }

 private:
  [[nodiscard]] Skeleton skeleton() const { return {rig_.skeleton.blob.data(), rig_.skeleton.slots()}; }
  [[nodiscard]] Mix mix() const { return {cursors_.data(), count_, rest_weight_}; }

  const RigData& rig_;
  std::array<Cursor, max_layers> cursors_{};
  uint count_ = 0;
  float rest_weight_ = 0;
};

/// One vertex of a part, in the planes that throng/anim/detail/deform.glsl describes.
struct PackedVertex {
  Blob blob;
  const PartRecord& part;
  uint index;

  [[nodiscard]] uvec4 words(uint first, uint plane) const { return blob[first + plane * part.vertex_count + index]; }

  /// The position for attribute 0, and the normal for 1.
  [[nodiscard]] vec3 morphed(uint attribute, std::span<const vec4> weights) const {
    vec3 value = uintBitsToFloat(words(part.planes, attribute));
    for (uint target = 0; target < part.morph_targets; ++target) {
      const float weight = weights[part.first_morph_group + target / 4][static_cast<int>(target % 4)];
      value += weight * vec3(uintBitsToFloat(words(part.morph_planes, 2 * target + attribute)));
    }
    return value;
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

/// By the inverse transpose, found from cofactors so that a flattened shape has normals too.
vec3 transform_normal(const mat3x4& rows, const vec3& normal) {
  const glm::mat3 linear(rows);
  const glm::mat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
  const vec3 direction = normal * cofactors;
  const float square = dot(direction, direction);
  if (!(square > 1e-36f)) return vec3(0);
  return direction * ((dot(linear[0], cofactors[0]) < 0 ? -1.0f : 1.0f) / std::sqrt(square));
}

Vertices deform(const RigData& rig, std::span<const glm::mat4> nodes, std::span<const vec4> weights) {
  std::vector<mat3x4> matrices;
  matrices.reserve(rig.skeleton.bindings.size());
  for (const Binding& binding : rig.skeleton.bindings) {
    matrices.push_back(compose(rows_of(nodes[binding.node]), binding.inverse_bind));
  }
  Vertices vertices;
  vertices.positions.reserve(rig.meshes.vertex_count);
  vertices.normals.reserve(rig.meshes.vertex_count);
  for (const PartRecord& part : rig.meshes.records) {
    for (uint index = 0; index < part.vertex_count; ++index) {
      const PackedVertex vertex{rig.meshes.blob.data(), part, index};
      const mat3x4 rows = vertex.matrix(matrices);
      vertices.positions.push_back(vec4(vertex.morphed(0, weights), 1) * rows);
      vertices.normals.push_back(transform_normal(rows, vertex.morphed(1, weights)));
    }
  }
  return vertices;
}

}  // namespace
}  // namespace detail

Pose evaluate_pose(const Rig& rig, std::span<const Layer> layers, const glm::mat4& placement) {
  const detail::RigData& data = detail::data_of(rig);
  const detail::Sampler sampler(data, layers);
  Pose pose{.nodes = std::vector<glm::mat4>(rig.node_count())};
  sampler.pose_nodes(placement, pose.nodes);
  pose.vertices = detail::deform(data, pose.nodes, sampler.weights());
  return pose;
}

void evaluate_nodes(const Rig& rig, std::span<const Layer> layers, const glm::mat4& placement,
                    std::span<glm::mat4> nodes) {
  const detail::RigData& data = detail::data_of(rig);
  if (nodes.size() != rig.node_count()) {
    detail::fail(ErrorCode::invalid_argument, "{}: there is room for {} matrices, but it has {} nodes", data.subject,
                 nodes.size(), rig.node_count());
  }
  detail::Sampler(data, layers).pose_nodes(placement, nodes);
}

}  // namespace throng
