#pragma once

#include <string_view>
#include <vector>

#include <glm/gtc/quaternion.hpp>

#include "anim/clip/track.hpp"

namespace throng::detail {

/// Moves what `Model::root_motion` names out of a clip's pose and into two tracks of its own, which give the root's
/// place and its turn from rest in the model's space. Both maps are affine, so they apply to keys and control points
/// alike.
class RootSplitter {
 public:
  /// Also gives the skeleton the root's place at rest.
  RootSplitter(const Model& model, PackedSkeleton& skeleton, std::string_view subject);

  void split(std::vector<Track>& tracks) const;

 private:
  [[nodiscard]] Track take_translation(Track& track) const;
  [[nodiscard]] Track take_rotation(Track track) const;

  RootMotion root_;
  std::uint32_t translation_quad_;
  std::uint32_t rotation_quad_;
  std::uint32_t motion_quad_;
  Transform rest_;
  glm::dmat4 parent_{1.0};  // At rest.
  glm::dvec3 pivot_{0.0};
  glm::dquat parent_turn_{1.0, 0.0, 0.0, 0.0};
};

}  // namespace throng::detail
