#pragma once

// Compiles the files under sampling/ as C++. They keep to what C++ with glm and GLSL have in common, and pose.comp
// gives them the same few definitions in GLSL.

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x4.hpp>
#include <glm/vec2.hpp>

#include "throng/anim/layer.hpp"

namespace throng::detail::sampling {

using glm::clamp, glm::dot, glm::inversesqrt, std::abs, std::floor;
using glm::mat3x4, glm::uint, glm::uvec2, glm::uvec4, glm::vec2, glm::vec3, glm::vec4;

using Blob = const uvec4*;

inline uvec4 words_at(Blob blob, uint quad) { return blob[quad]; }

inline uvec2 pair_at(Blob blob, uint pair) {
  const uvec4& quad = blob[pair / 2];
  return pair % 2 == 0 ? uvec2(quad.x, quad.y) : uvec2(quad.z, quad.w);
}

inline uvec2 split(std::uint64_t wide) { return {static_cast<uint>(wide), static_cast<uint>(wide >> 32)}; }
inline std::uint64_t join(uvec2 wide) { return std::uint64_t{wide.y} << 32 | wide.x; }
inline uvec2 wide_product(uint a, uint b) { return split(std::uint64_t{a} * b); }

// NOLINTBEGIN(readability-identifier-naming): GLSL's names. glm's versions are slow, or break the aliasing rules.
inline int findMSB(uint word) { return 31 - std::countl_zero(word); }
inline float uintBitsToFloat(uint word) { return std::bit_cast<float>(word); }
inline vec2 uintBitsToFloat(uvec2 words) { return std::bit_cast<vec2>(words); }
inline vec4 uintBitsToFloat(uvec4 words) { return std::bit_cast<vec4>(words); }
// NOLINTEND(readability-identifier-naming)

#define SHARED inline
#include "anim/sampling/clock.glsl"
#include "anim/sampling/cursor.glsl"
#include "anim/sampling/interpolate.glsl"

constexpr bool own_curves = true;

struct Mix {
  const Cursor* cursors = nullptr;
  uint count = 0;
  float rest_weight = 1;
};

inline Cursor cursor_of(Mix layers, uint layer) { return layers.cursors[layer]; }

#include "anim/sampling/sample.glsl"
#undef SHARED

}  // namespace throng::detail::sampling
