#include "scene/actors/cue.hpp"

namespace throng::detail::scene {

Layer layer_of(const Cue& cue) noexcept {
  const auto given = [](std::uint32_t index) { return index != Cue::none ? std::optional(index) : std::nullopt; };
  return {given(cue.clip), cue.time, cue.rate, cue.weight, cue.playing, cue.wrap, given(cue.mask)};
}

Cue cue_of(const Layer& layer) noexcept {
  return {layer.clip.value_or(Cue::none),
          static_cast<float>(layer.time),
          layer.rate,
          layer.weight,
          layer.playing,
          layer.wrap,
          layer.mask.value_or(Cue::none)};
}

}  // namespace throng::detail::scene
