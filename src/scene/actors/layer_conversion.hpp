#pragma once

#include <cstdint>
#include <optional>

#include "throng/scene/actor.hpp"

// Between a crowd's `Layer` and the `Cue` that stands for it in components and kernels.
namespace throng::detail::scene {

[[nodiscard]] inline Layer layer_of(const Cue& cue) noexcept {
  const auto given = [](std::uint32_t index) { return index != Cue::none ? std::optional(index) : std::nullopt; };
  return {given(cue.clip), cue.time, cue.rate, cue.weight, cue.playing, cue.wrap, given(cue.mask)};
}

[[nodiscard]] inline Cue cue_of(const Layer& layer) noexcept {
  const auto time = static_cast<float>(layer.time);
  const std::uint32_t clip = layer.clip.value_or(Cue::none);
  return {clip, time, layer.rate, layer.weight, layer.playing, layer.wrap, layer.mask.value_or(Cue::none)};
}

}  // namespace throng::detail::scene
