#pragma once

#include <cstdint>
#include <optional>

#include "throng/mirror/row.hpp"

#include "anim/data/records.hpp"

namespace throng::detail {

/// All that decides how one character goes on, from whichever side has it: what a snapshot takes and gives back.
struct CharacterImage {
  struct Playing {
    sampling::TgLayers layers{};
    OutgoingRow outgoing{};  ///< Only those of layers that hand over mean anything.
  };

  Row row;
  std::uint32_t owners = 0;
  bool posed = false;  ///< Its rig has been posed since it was spawned.
  bool asked = false;  ///< The CPU has asked for one of its nodes, so it has no pose interval.
  glm::mat3x4 placement{1.0f};
  Playing now;
  /// As the last `advance` found it, if it has been steered since. Root motion and events are read from this.
  std::optional<Playing> stepped;
  bool stepped_on_gpu = false;  ///< A shader steered it, so that is the GPU's copy.
};

}  // namespace throng::detail
