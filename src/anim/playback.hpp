#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "throng/anim/layer.hpp"

#include "anim/rig_data.hpp"
#include "anim/sampling.hpp"

namespace throng::detail {

using sampling::LayerState;
using LayerStates = std::array<LayerState, max_layers>;

inline constexpr double ticks_a_second = 0x1p32;

/// Rounds up, so that the time of a key never comes out as just before it.
[[nodiscard]] std::uint64_t ticks_of(double seconds) noexcept;

/// Turns layers into a row's words and back, for one rig at one moment. It refuses what a row must not hold.
class Playback {
 public:
  Playback(const RigData& rig, std::uint64_t clock) noexcept : rig_(rig), clock_(sampling::split(clock)) {}

  [[nodiscard]] LayerState encode(const Layer& layer) const;
  [[nodiscard]] LayerStates encode(std::span<const Layer> layers) const;
  [[nodiscard]] Layer decode(const LayerState& state) const noexcept;

  void check_index(std::uint32_t index) const;
  void check_weight(float weight) const;
  /// The rows of its affine part.
  [[nodiscard]] glm::mat3x4 encode_placement(const glm::mat4& placement) const;

 private:
  [[nodiscard]] glm::uvec2 duration_of(const LayerState& state) const noexcept;

  const RigData& rig_;
  glm::uvec2 clock_;
};

}  // namespace throng::detail
