#pragma once

#include <span>
#include <vector>

#include "throng/anim/rig.hpp"

#include "anim/clip/track.hpp"

namespace throng::detail {

inline constexpr Box empty_box{glm::vec3(3e38f), glm::vec3(-3e38f)};

/// Finds a sphere that holds a model in any blend of its clips. A blended translation, scale or morph weight stays
/// within the range of its keys, widened by what additive layers can add; a node that any clip moves is allowed every
/// rotation.
class BoundsFinder {
 public:
  BoundsFinder(const Model& model, const PackedSkeleton& skeleton);

  void include(std::span<const Track> tracks, bool additive);
  [[nodiscard]] Sphere find(std::span<const Part> parts) const;
  /// For each matrix of a pose, a box that holds the vertices that it moves, however they are morphed.
  [[nodiscard]] std::vector<Box> matrix_boxes(std::span<const Part> parts) const;

 private:
  struct Range {
    glm::vec4 low;
    glm::vec4 high;
  };
  struct Reach;

  [[nodiscard]] Range range(std::uint32_t plane, std::uint32_t index) const;
  [[nodiscard]] std::vector<Reach> reaches() const;
  [[nodiscard]] float morph_distance(const Part& part) const;

  const Model& model_;
  const PackedSkeleton& skeleton_;
  std::vector<Range> ranges_;     // For each of the skeleton's quads at rest.
  std::vector<Range> additions_;  // What one additive layer can add to each.
};

}  // namespace throng::detail
