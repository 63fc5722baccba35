#pragma once

#include <cstdint>
#include <string_view>

#include "throng/core/fields.hpp"
#include "throng/core/handle.hpp"
#include "throng/core/side.hpp"

namespace throng {

namespace detail {
struct RigTag {
  static constexpr std::string_view name = "RigId";
};
}  // namespace detail

/// A rig that was added to a crowd.
using RigId = Handle<detail::RigTag>;

/// Names a character until it is destroyed, and nothing after that. It can be stored in a field; its four words are
/// those of `ThrongCharacter` in throng/anim/character.glsl.
struct Character {
  RigId rig{};
  std::uint32_t row = 0;  ///< Among the characters of its rig. Shaders that draw know it by this number.
  std::uint32_t generation = 0;

  friend auto operator<=>(const Character&, const Character&) = default;
};
THRONG_FIELDS(Character, rig, row, generation);

/// Who may write each half of a character. The CPU cannot read what the GPU owns either, except by a request.
struct Owners {
  Side playback = on_cpu;
  Side placement = on_cpu;

  friend bool operator==(const Owners&, const Owners&) = default;
};

}  // namespace throng
