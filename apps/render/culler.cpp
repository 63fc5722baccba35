#include "render/culler.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "render/buffers.hpp"

namespace throng::apps {
namespace {

constexpr std::uint32_t cull_spirv[] =
#include "cull.comp.inc"
    ;
constexpr std::uint32_t cull_group_size = 128;

/// `Job` in cull.comp.
struct CullJob {
  std::array<glm::vec4, 6> planes{};
  glm::vec3 eye{0.0f};
  Sphere rest_bounds;
  std::array<float, Geometry::max_levels> level_distances{};
  std::array<std::uint32_t, Geometry::max_levels> counted{};
  std::array<std::uint32_t, Geometry::max_levels> placed{};
};

struct CullPush {
  RigView rig;
  DeviceAddress job = 0;
  DeviceAddress draws = 0;
  DeviceAddress rows = 0;
  std::uint32_t draw_count = 0;
  std::uint32_t placing = 0;
};

/// With unit normals that point inwards. A plane at infinity has none, and keeps everything.
std::array<glm::vec4, 6> planes_of(const glm::mat4& projection) {
  const glm::mat4 row = glm::transpose(projection);
  std::array planes{row[3] + row[0], row[3] - row[0], row[3] + row[1], row[3] - row[1], row[3] - row[2], row[2]};
  for (glm::vec4& plane : planes) {
    if (const float length = glm::length(glm::vec3(plane)); length > 0) plane /= length;
  }
  return planes;
}

std::vector<Culler::Draw> draws_of(const Geometry& geometry, const VulkanLocation& indices) {
  const auto first_index = static_cast<std::uint32_t>(indices.offset / sizeof(std::uint32_t));
  std::vector<Culler::Draw> draws;
  draws.reserve(geometry.batches.size());
  for (const Batch& batch : geometry.batches) {
    draws.push_back({{.indexCount = batch.index_count, .firstIndex = first_index + batch.first_index}, batch.level});
  }
  return draws;
}

Buffer row_list(Context& context, std::uint32_t rows) {
  return Buffer(context, {.name = "the list of visible characters", .size = std::bit_ceil(std::uint64_t{4} * rows)});
}

}  // namespace

Culler::Culler(Context& context, const Geometry& geometry, const Buffer& indices)
    : context_(context),
      levels_(geometry.levels),
      rest_bounds_(geometry.rest_bounds),
      pipeline_(context, {.name = "culling", .spirv = cull_spirv}),
      job_(buffer_of(context, "the culling job", std::vector<CullJob>(1))),
      draws_(buffer_of(context, "the draws", draws_of(geometry, vulkan_location(context, indices.address())))),
      rows_(row_list(context, 1)) {}

void Culler::cull(const Crowd& crowd, RigId rig, const CullView& view) {
  CullJob job{.planes = planes_of(view.projection), .eye = view.eye, .rest_bounds = rest_bounds_};
  job.level_distances.fill(std::numeric_limits<float>::infinity());
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    job.level_distances[level] = levels_[level].error / view.unseen_angle;
  }
  upload(job_, bytes_of(job));

  const RigView characters = crowd.view(rig);
  if (rows_.size() / 4 < characters.rows) rows_ = row_list(context_, characters.rows);
  std::vector<Use> uses{job_.use(Access::write), draws_.use(Access::write), rows_.use(Access::write)};
  std::ranges::copy(crowd.uses(rig), std::back_inserter(uses));

  const auto draw_count = static_cast<std::uint32_t>(draws_.size() / sizeof(Draw));
  const std::uint32_t groups = (std::max(characters.rows, draw_count) + cull_group_size - 1) / cull_group_size;
  for (const std::uint32_t placing : {0U, 1U}) {
    const CullPush push{characters, job_.address(), draws_.address(), rows_.address(), draw_count, placing};
    pipeline_.dispatch({.groups = groups, .push = bytes_of(push), .uses = uses});
  }
}

DrawCounts Culler::counts() const {
  CullJob job;
  read_now(job_, writable_bytes_of(job));
  DrawCounts counts;
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    counts.characters += job.placed[level];
    counts.triangles += std::uint64_t{job.placed[level]} * levels_[level].triangles;
  }
  return counts;
}

}  // namespace throng::apps
