// Joins curves of one float into one curve. A piece of a step, a line or a cubic is again a cubic, so nothing is lost
// by giving every lane the keys of all.

#include <algorithm>
#include <cmath>

#include "throng/model/build.hpp"

#include "core/fail.hpp"
#include "model/label.hpp"

namespace throng {
namespace {

using detail::fail;

/// A curve of one float at one moment.
struct LanePoint {
  float value = 0;
  float slope = 0;
};

/// The curve just before `time`, or from `time` on.
LanePoint point_of(const Curve& curve, float time, bool before) {
  const bool cubic = curve.interpolation == Interpolation::cubic;
  const auto value = [&](std::size_t key) { return curve.values[cubic ? 3 * key + 1 : key]; };
  const auto later = before ? std::ranges::lower_bound(curve.times, time) : std::ranges::upper_bound(curve.times, time);
  const auto next = static_cast<std::size_t>(later - curve.times.begin());
  if (next == 0) return {value(0)};
  if (next == curve.times.size() || curve.interpolation == Interpolation::step) return {value(next - 1)};

  const double gap = double{curve.times[next]} - curve.times[next - 1];
  const double t = (double{time} - curve.times[next - 1]) / gap;
  const double rise = double{value(next)} - value(next - 1);
  // How far each end's tangent departs from the chord.
  const double out = cubic ? gap * curve.values[3 * next - 1] - rise : 0;
  const double in = cubic ? gap * curve.values[3 * next] - rise : 0;
  const double bulge = t * (1 - t) * ((1 - t) * out - t * in);
  const double slope = rise + (1 - t) * (1 - 3 * t) * out + t * (3 * t - 2) * in;
  return {static_cast<float>(std::lerp(double{value(next - 1)}, double{value(next)}, t) + bulge),
          static_cast<float>(slope / gap)};
}

std::vector<float> rest_floats(const Node& node, Property property) {
  const auto& [t, r, s] = node.rest;
  if (property == Property::translation) return {t.x, t.y, t.z};
  if (property == Property::rotation) return {r.x, r.y, r.z, r.w};
  if (property == Property::scale) return {s.x, s.y, s.z};
  return node.morph_weights;
}

void check_lane(std::string_view subject, std::size_t lane, const Curve& curve) {
  const auto finite = [](float number) { return std::isfinite(number); };
  const std::size_t floats = curve.interpolation == Interpolation::cubic ? 3 : 1;
  if (curve.times.empty()) fail(ErrorCode::invalid_argument, "{}, lane {}: it has no keys", subject, lane);
  if (curve.values.size() != floats * curve.times.size()) {
    fail(ErrorCode::invalid_argument, "{}, lane {}: {} times of {} floats each, but {} floats", subject, lane,
         curve.times.size(), floats, curve.values.size());
  }
  if (!std::ranges::all_of(curve.times, finite) || !std::ranges::all_of(curve.values, finite) ||
      !std::ranges::is_sorted(curve.times)) {
    fail(ErrorCode::invalid_argument, "{}, lane {}: its numbers must be finite, and its times in order", subject, lane);
  }
}

/// The cheapest that can express every lane. Linear rotations would follow arcs, which lanes do not.
Interpolation common_interpolation(std::span<const std::optional<Curve>> lanes, Property property) {
  Interpolation common = Interpolation::step;
  for (const std::optional<Curve>& lane : lanes) common = lane ? std::max(common, lane->interpolation) : common;
  return property == Property::rotation && common == Interpolation::linear ? Interpolation::cubic : common;
}

void add_key(Curve& curve, float time, std::span<const LanePoint> arriving, std::span<const LanePoint> leaving) {
  const bool cubic = curve.interpolation == Interpolation::cubic;
  curve.times.push_back(time);
  for (const LanePoint& point : cubic ? arriving : arriving.first(0)) curve.values.push_back(point.slope);
  for (const LanePoint& point : leaving) curve.values.push_back(point.value);
  for (const LanePoint& point : cubic ? leaving : leaving.first(0)) curve.values.push_back(point.slope);
}

}  // namespace

Channel make_channel(const Model& model, std::uint32_t node, Property property,
                     std::span<const std::optional<Curve>> lanes) {
  if (node >= model.nodes.size()) {
    fail(ErrorCode::out_of_range, "{}: there is no node {}; it has {}", detail::subject_of(model), node,
         model.nodes.size());
  }
  const std::string subject =
      detail::subject_of(model) + ": a channel for " + detail::label("node", node, model.nodes[node].name);
  const std::vector<float> rest = rest_floats(model.nodes[node], property);
  if (lanes.size() > rest.size()) {
    fail(ErrorCode::invalid_argument, "{}: {} lanes for a property of {} floats", subject, lanes.size(), rest.size());
  }
  std::vector<float> times;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    if (!lanes[lane]) continue;
    check_lane(subject, lane, *lanes[lane]);
    times.insert(times.end(), lanes[lane]->times.begin(), lanes[lane]->times.end());
  }
  if (times.empty()) fail(ErrorCode::invalid_argument, "{}: it has no lanes", subject);
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());

  const auto points_at = [&](float time, bool before) {
    std::vector<LanePoint> points(rest.size());
    for (std::size_t lane = 0; lane < rest.size(); ++lane) {
      points[lane] = lane < lanes.size() && lanes[lane] ? point_of(*lanes[lane], time, before) : LanePoint{rest[lane]};
    }
    return points;
  };
  Curve curve{.interpolation = common_interpolation(lanes, property)};
  for (const float time : times) {
    const std::vector<LanePoint> arriving = points_at(time, true);
    const std::vector<LanePoint> leaving = points_at(time, false);
    const bool jumps = !std::ranges::equal(arriving, leaving, {}, &LanePoint::value, &LanePoint::value);
    if (jumps && (curve.interpolation != Interpolation::step || curve.times.empty()))
      add_key(curve, time, arriving, arriving);
    add_key(curve, time, arriving, leaving);
  }
  return {node, property, std::move(curve)};
}

}  // namespace throng
