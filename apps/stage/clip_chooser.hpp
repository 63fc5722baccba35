#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "throng/anim/layer.hpp"
#include "throng/anim/rig.hpp"

#include "render/geometry/geometry.hpp"
#include "stage/random_sequence.hpp"

namespace throng::apps {

/// The clips that suit a crowd, going by their names, or else the first few. Those that more should play come twice
/// or more.
[[nodiscard]] std::vector<std::uint32_t> crowd_clips(const Rig& rig);

/// Enough colours to tell neighbours apart, while a model keeps its own.
[[nodiscard]] Palette light_tints();

/// Chooses the clips, phase and pace of each character of a crowd in turn, the same on every run.
class ClipChooser {
 public:
  ClipChooser(Rig rig, std::vector<std::uint32_t> clips) : rig_(std::move(rig)), clips_(std::move(clips)) {}

  /// One of the clips at some phase and pace, with a little of another that keeps in step with it. The first character
  /// plays the first clip alone, from its start and at its own pace.
  [[nodiscard]] std::array<Layer, 2> next();

 private:
  Rig rig_;
  std::vector<std::uint32_t> clips_;
  RandomSequence random_{1};
  bool first_ = true;
};

}  // namespace throng::apps
