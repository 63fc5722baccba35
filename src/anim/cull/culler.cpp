#include "throng/anim/culler.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "throng/mirror/transfer.hpp"

#include "anim/cull/culler_state.hpp"
#include "core/fail.hpp"
#include "gpu/built_in_pipeline.hpp"

namespace throng {
namespace detail {
namespace {

constexpr std::uint32_t cull_spirv[] =
#include "cull.comp.inc"
    ;
constexpr std::uint32_t cull_draws_spirv[] =
#include "cull_draws.comp.inc"
    ;

constexpr std::uint32_t cull_group_size = 128;
constexpr std::uint32_t max_pose_interval = 255;

/// `Job` in cull.comp.
struct CullJob {
  std::array<glm::vec4, 6> planes{};
  glm::vec3 eye{0.0f};
  Sphere body;
  std::array<float, max_detail_levels> distances{};
  std::array<std::uint32_t, max_detail_levels> intervals{};
};

/// `Push` in cull.comp.
struct CullPush {
  RigView rig;
  DeviceAddress job;
  DeviceAddress rows;
  DeviceAddress row_levels;
  DeviceAddress counts;
  std::uint32_t level_count;
  std::uint32_t posed_bounds;
  std::uint32_t marking;
};

/// `Push` in cull_draws.comp.
struct CullDrawsPush {
  DeviceAddress counts;
  DeviceAddress draws;
  DeviceAddress draw_levels;
  std::uint32_t draw_count;
  std::uint32_t level_count;
};

bool is_finite(const glm::vec4& vector) { return vector * 0.0f == glm::vec4(0); }

CullerOptions checked_options(CullerOptions options, const std::string& subject) {
  const std::vector<DetailLevel>& levels = options.levels;
  if (levels.empty() || levels.size() > max_detail_levels) {
    fail(ErrorCode::invalid_argument, "a culler of {} has {} levels; give from 1 to {}", subject, levels.size(),
         max_detail_levels);
  }
  for (std::size_t index = 0; index < levels.size(); ++index) {
    const auto [distance, interval] = levels[index];
    if (std::isnan(distance) || (index > 1 && distance < levels[index - 1].distance)) {
      fail(ErrorCode::invalid_argument, "a culler of {}: level {} has the distance {}; distances must not fall",
           subject, index, distance);
    }
    if (interval < 1 || interval > max_pose_interval) {
      fail(ErrorCode::invalid_argument, "a culler of {}: level {} has the pose interval {}; give from 1 to {}", subject,
           index, interval, max_pose_interval);
    }
  }
  for (const LevelDraw& draw : options.draws) {
    if (draw.level < levels.size()) continue;
    fail(ErrorCode::out_of_range, "a culler of {}: a draw names level {}, but there are {}", subject, draw.level,
         levels.size());
  }
  if (!is_finite({options.body.centre, options.body.radius})) {
    fail(ErrorCode::invalid_argument, "a culler of {}: its body holds a number that is not finite", subject);
  }
  return options;
}

/// With unit normals that point inwards. A plane at infinity has none, and keeps everything.
std::array<glm::vec4, 6> planes_of(const glm::mat4& projection) {
  const glm::mat4 row = glm::transpose(projection);
  std::array planes{row[3] + row[0], row[3] - row[0], row[3] + row[1], row[3] - row[1], row[3] - row[2], row[2]};
  for (glm::vec4& plane : planes) {
    if (const float length = glm::length(glm::vec3(plane)); length > 0) plane /= length;
  }
  return planes;
}

CullJob job_for(const CullView& view, const CullerOptions& options, const std::string& subject) {
  CullJob job{.planes = planes_of(view.view_projection), .eye = view.eye, .body = options.body};
  if (!std::ranges::all_of(job.planes, is_finite) || !is_finite({view.eye, view.distance_scale}) ||
      view.distance_scale <= 0) {
    fail(ErrorCode::invalid_argument,
         "a culler of {}: a view's numbers must be finite, and its distance scale above zero", subject);
  }
  for (std::size_t index = 0; const DetailLevel& level : options.levels) {
    job.distances[index] = level.distance * view.distance_scale;
    job.intervals[index++] = level.pose_interval;
  }
  return job;
}

/// Zeroed, and never empty.
Buffer words_buffer(Context& context, const char* name, std::size_t words) {
  Buffer buffer(context, {.name = name, .size = 4 * std::max<std::uint64_t>(words, 1)});
  buffer.fill(0);
  return buffer;
}

void fill_draws(const CullerState& state) {
  const CullDrawsPush push{state.counts.address(), state.draws.address(), state.draw_levels.address(),
                           count_of(state.options.draws), count_of(state.options.levels)};
  const Use uses[] = {state.counts.use(Access::write), state.draws.use(Access::write),
                      state.draw_levels.use(Access::read)};
  const std::uint32_t groups = divide_up(std::max(push.draw_count, 1U), cull_group_size);
  state.draws_pipeline.dispatch({.groups = groups, .push = bytes_of(push), .uses = uses});
}

}  // namespace

CullerState::CullerState(CrowdState& owner, RigId id, const CullerOptions& chosen)
    : crowd(owner),
      rig(id),
      options(checked_options(chosen, owner.instances(id).data().subject)),
      pipeline(built_in_pipeline(owner.context, "cull", cull_spirv)),
      draws_pipeline(built_in_pipeline(owner.context, "cull draws", cull_draws_spirv)),
      algorithms(owner.context, {.name = "a culler's sort"}),
      job(words_buffer(owner.context, "a culler's view", sizeof(CullJob) / 4)),
      rows(words_buffer(owner.context, "a culler's rows", 1)),
      row_levels(words_buffer(owner.context, "the levels of a culler's rows", 1)),
      counts(words_buffer(owner.context, "a culler's counts", options.levels.size() + 1)),
      draws(words_buffer(owner.context, "a culler's draws", 5 * options.draws.size())),
      draw_levels(words_buffer(owner.context, "the levels of a culler's draws", options.draws.size())) {
  std::vector<std::uint32_t> commands;
  std::vector<std::uint32_t> levels;
  for (const LevelDraw& draw : options.draws) {
    commands.insert(commands.end(),
                    {draw.index_count, 0, draw.first_index, static_cast<std::uint32_t>(draw.vertex_offset), 0});
    levels.push_back(draw.level);
  }
  upload(draws, std::as_bytes(std::span(commands)));
  upload(draw_levels, std::as_bytes(std::span(levels)));
}

CullerState& state_of(const Culler& culler) noexcept { return *culler.state_; }

}  // namespace detail

Culler::Culler(Crowd& crowd, RigId rig, const CullerOptions& options)
    : state_(std::make_unique<detail::CullerState>(detail::state_of(crowd), rig, options)) {}
Culler::Culler(Culler&&) noexcept = default;
Culler& Culler::operator=(Culler&&) noexcept = default;
Culler::~Culler() = default;

void Culler::cull(const CullView& view) {
  detail::CullerState& state = *state_;
  const CullerOptions& options = state.options;
  detail::RigInstances& instances = state.crowd.instances(state.rig);
  const detail::CullJob job = detail::job_for(view, options, instances.data().subject);
  const RigView rig = instances.view();
  const bool paces =
      std::ranges::any_of(options.levels, [](const DetailLevel& level) { return level.pose_interval > 1; });
  const bool marks = paces || instances.has_pose_slots();
  const std::span<const Use> rig_uses = instances.uses(marks ? Access::write : Access::read);
  state.uses.reserve(rig_uses.size() + 4);
  if (state.rows.size() / 4 < rig.rows)
    state.rows = detail::words_buffer(state.crowd.context, "a culler's rows", std::bit_ceil(rig.rows));
  if (state.row_levels.size() < state.rows.size())
    state.row_levels =
        detail::words_buffer(state.crowd.context, "the levels of a culler's rows", state.rows.size() / 4);
  state.uses.assign(rig_uses.begin(), rig_uses.end());
  state.uses.insert(state.uses.end(), {state.job.use(Access::read), state.rows.use(Access::write),
                                       state.row_levels.use(Access::write), state.counts.use(Access::write)});
  upload(state.job, bytes_of(job));
  state.counts.fill(0);
  if (paces) instances.expect_intervals();

  const detail::CullPush push{.rig = rig,
                              .job = state.job.address(),
                              .rows = state.rows.address(),
                              .row_levels = state.row_levels.address(),
                              .counts = state.counts.address(),
                              .level_count = detail::count_of(options.levels),
                              .posed_bounds = options.posed_bounds ? 1U : 0U,
                              .marking = marks ? 1U : 0U};
  const std::uint32_t groups = detail::divide_up(rig.rows, detail::cull_group_size);
  state.pipeline.dispatch({.groups = groups, .push = bytes_of(push), .uses = state.uses});
  detail::fill_draws(state);
  // Near characters come first, and so hide the others before those are shaded.
  const auto level_bits = static_cast<std::uint32_t>(std::bit_width(push.level_count));
  state.algorithms.sort<std::uint32_t>(
      {.keys = state.row_levels, .values = &state.rows, .count = rig.rows, .key_bits = level_bits});
  instances.pose_newly_seen();
}

const Buffer& Culler::rows() const noexcept { return state_->rows; }
const Buffer& Culler::counts() const noexcept { return state_->counts; }
const Buffer& Culler::draws() const noexcept { return state_->draws; }

}  // namespace throng
