#pragma once

#include <cstdint>
#include <vector>

#include "model/node_match.hpp"

namespace throng::detail {

/// Relates a target's skeleton to a source's, by axes and bone lengths: all that retargeting takes from the two rest
/// poses, whatever the clip.
class SkeletonFit {
 public:
  /// A node of the target that has a partner.
  struct Joint {
    std::uint32_t source = 0;
    BodyPart part = BodyPart::other;
    NodeOrModel above;  ///< Its nearest ancestor that has a partner.
    /// The joint that it hangs from in the source, if it does not in the target, as a foot that is an IK goal does not.
    std::optional<std::uint32_t> pinned_to;
    bool carries = false;  ///< It is the hips or above them: its translation is travel, not a bone.
    std::vector<std::uint32_t>
        bones;                    ///< The joints that it is `above`, other than those that carry or coincide with it.
    glm::quat swing{1, 0, 0, 0};  ///< In the target's space: lays its bone as the source's lies at rest.
    glm::quat axes{1, 0, 0, 0};   ///< Its orientation is at all times its source's, times this.
  };

  /// `match` must outlive this.
  explicit SkeletonFit(const NodeMatch& match);

  /// The target's nodes that have partners, each after its ancestors.
  [[nodiscard]] const std::vector<std::uint32_t>& nodes() const noexcept { return nodes_; }
  [[nodiscard]] const Joint& joint(std::uint32_t node) const noexcept { return joints_[node]; }
  [[nodiscard]] NodeOrModel source_of(NodeOrModel node) const noexcept {
    return node ? NodeOrModel(joints_[*node].source) : std::nullopt;
  }
  /// `Joint::axes`, also for the model's own space.
  [[nodiscard]] glm::quat axes_of(NodeOrModel node) const noexcept {
    return node ? joints_[*node].axes : glm::conjugate(facing_);
  }

  /// How many times the source's size the target is.
  [[nodiscard]] float size_ratio() const noexcept { return size_ratio_; }
  /// The same for the bone that ends at a joint, if it has a length.
  [[nodiscard]] float bone_ratio(std::uint32_t node) const noexcept;
  /// The two are one skeleton, at any size.
  [[nodiscard]] bool same_skeleton() const noexcept { return same_skeleton_; }
  /// And they rest in different poses, as when a file of clips rests at its first frame. Their axes are then the same,
  /// and the rest poses say nothing.
  [[nodiscard]] bool reposed() const noexcept { return reposed_; }

 private:
  void link_joints();
  void find_facing();
  void find_size_ratio();
  void compare_skeletons();
  void find_axes(std::uint32_t node);
  // From the joint above to this one, in each model's space.
  [[nodiscard]] glm::vec3 source_bone(std::uint32_t node) const noexcept;
  [[nodiscard]] glm::vec3 target_bone(std::uint32_t node) const noexcept;

  const NodeMatch& match_;
  const RestPose& from_;
  const RestPose& to_;
  std::vector<std::uint32_t> nodes_;
  std::vector<Joint> joints_;     // By the target's node.
  glm::quat facing_{1, 0, 0, 0};  // From the source's space to the target's.
  float size_ratio_ = 1;
  bool same_skeleton_ = false;
  bool reposed_ = false;
};

}  // namespace throng::detail
