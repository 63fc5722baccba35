#include "anim/playback.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"

namespace throng::detail {
namespace {

constexpr float max_rate = 1000;
constexpr float max_weight = 1e6;

double exact_seconds(glm::uvec2 ticks) { return static_cast<double>(sampling::join(ticks)) / ticks_a_second; }

/// Brings a time of any size within one duration of zero, without changing what it shows.
double reduce_time(const Layer& layer, double duration) {
  if (layer.looping && duration > 0)
    return std::abs(layer.time) < duration ? layer.time : std::fmod(layer.time, duration);
  return std::clamp(layer.time, 0.0, duration);
}

}  // namespace

std::uint64_t ticks_of(double seconds) noexcept {
  const double ticks = seconds * ticks_a_second;
  const auto whole = static_cast<std::int64_t>(ticks);
  return static_cast<std::uint64_t>(static_cast<double>(whole) < ticks ? whole + 1 : whole);
}

glm::uvec2 Playback::duration_of(const LayerState& state) const noexcept {
  return state.clip == 0 ? glm::uvec2(0) : sampling::clip_duration(rig_.clip_blobs[state.clip - 1].data());
}

LayerState Playback::encode(const Layer& layer) const {
  using namespace sampling;
  if (layer.clip && *layer.clip >= rig_.clips.size()) {
    fail(ErrorCode::out_of_range, "{}: a layer names clip {}, but there are {} clips", rig_.subject, *layer.clip,
         rig_.clips.size());
  }
  if (!std::isfinite(layer.time)) {
    fail(ErrorCode::invalid_argument, "{}: a layer's time is {}; it must be finite", rig_.subject, layer.time);
  }
  if (!(std::abs(layer.rate) <= max_rate)) {
    fail(ErrorCode::invalid_argument, "{}: a layer's rate is {}; it must be from {} to {}", rig_.subject, layer.rate,
         -max_rate, max_rate);
  }
  check_weight(layer.weight);
  LayerState state{.clip = layer.clip ? *layer.clip + 1 : 0,
                   .weight = layer.weight,
                   .rate = layer.rate,
                   .offset = {},
                   .flags = (layer.playing ? layer_playing : 0) | (layer.looping ? layer_looping : 0)};
  const std::uint64_t time = ticks_of(reduce_time(layer, exact_seconds(duration_of(state))));
  state.offset = wide_subtract(split(time), ticks_played(state, clock_));
  return state;
}

LayerStates Playback::encode(std::span<const Layer> layers) const {
  if (layers.size() > max_layers) {
    fail(ErrorCode::limit_exceeded, "{}: {} layers were given, and a character can have {}", rig_.subject,
         layers.size(), max_layers);
  }
  constexpr LayerState empty{0, 1, 1, {0, 0}, sampling::layer_playing | sampling::layer_looping};
  LayerStates states;
  for (std::size_t i = 0; i < max_layers; ++i) states[i] = i < layers.size() ? encode(layers[i]) : empty;
  return states;
}

Layer Playback::decode(const LayerState& state) const noexcept {
  return {.clip = state.clip == 0 ? std::nullopt : std::optional(state.clip - 1),
          .time = exact_seconds(sampling::layer_time(state, clock_, duration_of(state))),
          .rate = state.rate,
          .weight = state.weight,
          .playing = (state.flags & sampling::layer_playing) != 0,
          .looping = (state.flags & sampling::layer_looping) != 0};
}

void Playback::check_index(std::uint32_t index) const {
  if (index >= max_layers) {
    fail(ErrorCode::out_of_range, "{}: there is no layer {}; a character has {}", rig_.subject, index, max_layers);
  }
}

void Playback::check_weight(float weight) const {
  if (!(weight >= 0 && weight <= max_weight)) {
    fail(ErrorCode::invalid_argument, "{}: a layer's weight is {}; it must be from 0 to {}", rig_.subject, weight,
         max_weight);
  }
}

glm::mat3x4 Playback::encode_placement(const glm::mat4& placement) const {
  const glm::mat3x4 rows = rows_of(placement);
  // Zero times a number is zero, unless the number is not finite.
  if (rows[0] * 0.0f + rows[1] * 0.0f + rows[2] * 0.0f != glm::vec4(0)) {
    fail(ErrorCode::invalid_argument, "{}: a placement holds a number that is not finite", rig_.subject);
  }
  return rows;
}

}  // namespace throng::detail
