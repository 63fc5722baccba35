#pragma once

#include <array>
#include <string>
#include <string_view>

#include "throng/model/build.hpp"

// Bipeds for the tests of retargeting.
namespace throng::test::figures {

/// Hips, spine, chest and head; then upper arm, forearm, hand, thigh, shin and foot, with a `%` for the side.
using Spelling = std::array<std::string_view, 10>;

constexpr Spelling plain_words{"hips",       "spine",  "chest",      "head",       "upperarm.%",
                               "lowerarm.%", "hand.%", "upperleg.%", "lowerleg.%", "foot.%"};

/// The right side's joints are `right` further on.
enum : std::uint32_t { hips, spine, chest, head, arm, forearm, hand, thigh, shin, foot, right = 6, joint_count = 16 };

struct Build {
  Spelling words = plain_words;
  std::array<std::string_view, 2> sides{"l", "r"};
  float leg = 0.5f;  ///< Each of the two bones, as for the arm.
  float arm = 0.3f;
};

/// In a T, standing on the origin, with every joint's axes as the model's.
inline Model biped(const Build& build = {}) {
  Model model{.name = "biped"};
  const auto add = [&](std::uint32_t word, std::string_view side, std::optional<std::uint32_t> parent,
                       glm::vec3 place) {
    std::string name(build.words[word]);
    if (const std::size_t at = name.find('%'); at != std::string::npos) name.replace(at, 1, side);
    model.nodes.push_back({.name = name, .parent = parent, .rest = {.translation = place}});
  };
  add(hips, "", {}, {0, 2 * build.leg, 0});
  for (const std::uint32_t joint : {spine, chest, head}) add(joint, "", joint - 1, {0, 0.2f, 0});
  for (const std::uint32_t first : {0u, std::uint32_t{right}}) {
    const std::string_view side = build.sides[first / right];
    const float x = first == 0 ? 1 : -1;
    add(arm, side, chest, {0.2f * x, 0.1f, 0});
    for (const std::uint32_t joint : {forearm, hand}) add(joint, side, first + joint - 1, {build.arm * x, 0, 0});
    add(thigh, side, hips, {0.1f * x, 0, 0});
    for (const std::uint32_t joint : {shin, foot}) add(joint, side, first + joint - 1, {0, -build.leg, 0});
  }
  return model;
}

}  // namespace throng::test::figures
