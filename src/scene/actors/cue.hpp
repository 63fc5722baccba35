#pragma once

#include "throng/scene/actor.hpp"

namespace throng::detail::scene {

[[nodiscard]] Layer layer_of(const Cue& cue) noexcept;
[[nodiscard]] Cue cue_of(const Layer& layer) noexcept;

}  // namespace throng::detail::scene
