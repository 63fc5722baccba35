#pragma once

#include <cstdint>

#include "throng/anim/character.hpp"
#include "throng/anim/layer.hpp"
#include "throng/core/fields.hpp"

namespace throng {

THRONG_ENUM(Wrap, loop, clamp, ping_pong);

/// A `Layer` in the form that components and kernels can hold.
struct Cue {
  static constexpr std::uint32_t none = UINT32_MAX;

  std::uint32_t clip = none;
  float time = 0;
  float rate = 1;
  float weight = 1;
  Bool playing = true;
  Wrap wrap = Wrap::loop;
  std::uint32_t mask = none;
};
THRONG_FIELDS(Cue, clip, time, rate, weight, playing, wrap, mask);

/// Makes its entity a character of the scene's crowd, placed by the entity's world transform. The entity also gets a
/// `Character` component, which is null until the next sync point. The character goes with this component, and is
/// replaced if the rig changes.
struct Actor {
  RigId rig{};
  Cue first_layer{};  ///< Read only when the character is made.
  Side playback = on_cpu;
};
THRONG_FIELDS(Actor, rig, first_layer, playback);

/// Puts one node of the parent's character, as it is drawn with its layers and its skin, between the parent and this
/// entity. While the parent has no character it does nothing. A node that the rig lacks is an error.
struct Socket {
  std::uint32_t node = 0;
};
THRONG_FIELDS(Socket, node);

namespace kernel {
using throng::Actor;
using throng::Cue;
using throng::Side;
using throng::Socket;
using throng::Wrap;
}  // namespace kernel

}  // namespace throng
