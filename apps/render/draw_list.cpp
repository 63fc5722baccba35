#include "render/draw_list.hpp"

#include <span>

#include "throng/mirror/transfer.hpp"

namespace throng::apps {
namespace {

/// A level's distance is given as its error, which the view divides by the angle that cannot be seen.
CullerOptions culling_of(const Geometry& geometry, const VulkanLocation& indices) {
  const auto first_index = static_cast<std::uint32_t>(indices.offset / sizeof(std::uint32_t));
  CullerOptions options{.levels = {}, .body = geometry.rest_bounds};
  for (const Level& level : geometry.levels) options.levels.push_back({.distance = level.error});
  for (const Batch& batch : geometry.batches) {
    options.draws.push_back({batch.level, batch.index_count, first_index + batch.first_index});
  }
  return options;
}

}  // namespace

DrawList::DrawList(Crowd& crowd, RigId rig, const Geometry& geometry, const VulkanLocation& indices)
    : levels_(geometry.levels), culler_(crowd, rig, culling_of(geometry, indices)) {}

void DrawList::cull(const glm::mat4& view_projection, const glm::vec3& eye, float unseen_angle) {
  culler_.cull({.view_projection = view_projection, .eye = eye, .distance_scale = 1 / unseen_angle});
}

DrawCounts DrawList::counts() const {
  std::vector<std::uint32_t> characters(levels_.size());
  read_now(culler_.counts(), std::as_writable_bytes(std::span(characters)));
  DrawCounts counts;
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    counts.characters += characters[level];
    counts.triangles += std::uint64_t{characters[level]} * levels_[level].triangles;
  }
  return counts;
}

}  // namespace throng::apps
