#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "throng/model/model.hpp"

namespace throng::apps::figure {

/// Joints, which are also the first nodes. The limbs here are the left ones, at +x; `on` gives either.
enum Joint : std::uint32_t { hips, spine, chest, neck, head, upper_arm, forearm, hand, thigh, shin, foot };

enum class Side { left, right };

inline constexpr std::uint32_t limb_joints = foot + 1 - upper_arm;
inline constexpr std::uint32_t joint_count = foot + 1 + limb_joints;

constexpr std::uint32_t on(Side side, Joint joint) {
  return side == Side::right && joint >= upper_arm ? joint + limb_joints : joint;
}

/// Takes a point on the left to its twin on `side`.
inline glm::vec3 on(Side side, glm::vec3 point) { return {side == Side::right ? -point.x : point.x, point.y, point.z}; }

/// Describes one joint of the figure's skeleton.
struct Bone {
  std::string_view name;
  Joint parent;     ///< The root names itself.
  glm::vec3 place;  ///< At rest, when the limbs hang straight down and no joint is turned.
};

inline constexpr std::array<Bone, foot + 1> bones{{{"Hips", hips, {0, 0.90f, 0}},
                                                   {"Spine", hips, {0, 1.00f, 0}},
                                                   {"Chest", spine, {0, 1.16f, 0}},
                                                   {"Neck", chest, {0, 1.40f, 0}},
                                                   {"Head", neck, {0, 1.47f, 0}},
                                                   {"UpperArm", chest, {0.195f, 1.33f, 0}},
                                                   {"Forearm", upper_arm, {0.195f, 1.07f, 0}},
                                                   {"Hand", forearm, {0.195f, 0.85f, 0}},
                                                   {"Thigh", hips, {0.088f, 0.86f, 0}},
                                                   {"Shin", thigh, {0.088f, 0.48f, 0}},
                                                   {"Foot", shin, {0.088f, 0.09f, 0}}}};

/// Where the sole meets the ground, from the ankle.
inline constexpr glm::vec3 heel(0, -0.09f, -0.05f);
inline constexpr glm::vec3 toe(0, -0.09f, 0.15f);

/// The figure's materials.
enum MaterialIndex : std::uint32_t { skin, hair, shirt, trousers, shoes };

/// Rows of the texture, from 0 at its top to 1, that are wrapped once around a shape. The middle faces forward.
struct Band {
  float top = 0;
  float bottom = 0;
};
inline constexpr Band face_band{0.0f, 0.5f};
inline constexpr Band plain_band{0.53f, 0.53f};
inline constexpr Band shirt_band{0.56f, 0.94f};

/// A primitive for each `MaterialIndex`.
[[nodiscard]] Mesh make_body();
[[nodiscard]] Image paint_texture();
[[nodiscard]] std::vector<Clip> make_moves();

}  // namespace throng::apps::figure
