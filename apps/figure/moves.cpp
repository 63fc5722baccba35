#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/gtc/constants.hpp>

#include "figure/anatomy.hpp"

namespace throng::apps::figure {
namespace {

/// The figure's pose at one moment of a clip: each joint's rotation, from which the hips' height follows.
class Stance {
 public:
  /// Degrees for a left joint or a middle one; the right side mirrors them. A positive x swings a hanging limb back and
  /// tips the trunk forward, y turns it to the left, and z swings a limb out.
  void turn(Joint joint, const glm::vec3& degrees, Side side = Side::left) {
    const glm::vec3 mirrored = side == Side::left ? degrees : degrees * glm::vec3(1, -1, -1);
    rotations[on(side, joint)] = glm::quat(glm::radians(mirrored));
  }

  /// Where the hips are when the lower foot is on the ground, or `rise` above their rest if that is higher.
  [[nodiscard]] glm::vec3 hips_place() const {
    float lowest = std::numeric_limits<float>::max();
    for (const Side side : {Side::left, Side::right}) {
      for (glm::vec3 point : {heel, toe}) {
        for (Joint joint = foot; joint != hips; joint = bones[joint].parent) {
          point = rotations[on(side, joint)] * point + on(side, bones[joint].place - bones[bones[joint].parent].place);
        }
        lowest = std::min(lowest, (rotations[hips] * point).y);
      }
    }
    return {sway, std::max(-lowest, bones[hips].place.y + rise), 0};
  }

  std::vector<glm::quat> rotations{joint_count, glm::quat(1, 0, 0, 0)};
  float sway = 0;
  float rise = -1;
};

float swing(float phase) { return std::cos(glm::two_pi<float>() * phase); }

/// An angle at each eighth of a stride, from the moment that the heel lands.
using Cycle = std::array<float, 8>;

/// A Catmull-Rom spline through the cycle.
float angle_at(const Cycle& cycle, float phase) {
  const float place = glm::fract(phase) * 8;
  const float t = glm::fract(place);
  const auto key = [&](std::size_t ahead) { return cycle[(static_cast<std::size_t>(place) + 7 + ahead) % 8]; };
  const float a = key(0), b = key(1), c = key(2), d = key(3);
  return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

/// Describes a walk or a run by its joints' angles over one stride, in degrees.
struct Gait {
  Cycle hip;    // Forward.
  Cycle knee;   // Bent.
  Cycle ankle;  // Toes up.
  float lean = 0;
  float twist = 0;
  float arm_swing = 0;
  float elbow = 0;
};

Stance stride(const Gait& gait, float phase) {
  Stance stance;
  // The pelvis turns with the leading leg, the shoulders turn against it, and the head keeps looking ahead.
  const float twist = gait.twist * swing(phase);
  const float roll = 2.5f * swing(phase - 0.2f);
  stance.turn(hips, {0, -twist, roll});
  stance.turn(spine, {gait.lean, twist, -roll});
  stance.turn(chest, {0, twist, 0});
  stance.turn(head, {-0.8f * gait.lean - 3, -twist, 0});
  stance.sway = 0.015f * swing(phase - 0.28f);
  for (const Side side : {Side::left, Side::right}) {
    const float own = side == Side::left ? phase : phase + 0.5f;
    stance.turn(thigh, {-angle_at(gait.hip, own), gait.twist * swing(own), -2.5f * swing(own - 0.2f)}, side);
    stance.turn(shin, {angle_at(gait.knee, own), 0, 0}, side);
    stance.turn(foot, {-angle_at(gait.ankle, own), 5, 0}, side);
    stance.turn(upper_arm, {gait.arm_swing * (swing(own) + 0.15f), 0, 11}, side);
    stance.turn(forearm, {-gait.elbow + 13 * swing(own - 0.06f), 0, -4}, side);
    stance.turn(hand, {-6, 0, -6}, side);
  }
  return stance;
}

Stance walking(float phase) {
  return stride({.hip = {27, 22, 6, -10, -20, -8, 19, 30},
                 .knee = {4, 17, 11, 6, 12, 46, 60, 24},
                 .ankle = {0, -5, 4, 12, 8, -16, -2, 3},
                 .lean = 3,
                 .twist = 5,
                 .arm_swing = 25,
                 .elbow = 24},
                phase);
}

Stance running(float phase) {
  Stance stance = stride({.hip = {30, 20, -5, -26, -18, 12, 42, 48},
                          .knee = {20, 42, 28, 20, 66, 106, 90, 44},
                          .ankle = {2, 21, 16, -20, -20, -8, 2, 4},
                          .lean = 12,
                          .twist = 8,
                          .arm_swing = 42,
                          .elbow = 88},
                         phase);
  stance.rise = -0.015f - 0.045f * swing(2 * (phase - 0.14f));
  return stance;
}

Stance idling(float phase) {
  Stance stance;
  const float shift = swing(phase);
  const float breath = swing(2 * phase);
  stance.sway = 0.02f * shift;
  stance.turn(spine, {1, 0, 1.5f * shift});
  stance.turn(chest, {-1 + 1.2f * breath, 4 * swing(phase - 0.3f), 0});
  stance.turn(head, {-3 - breath, 20 * swing(phase - 0.25f), 0});
  for (const Side side : {Side::left, Side::right}) {
    const float splay = 3.5f + (side == Side::left ? -1.5f : 1.5f) * shift;
    stance.turn(thigh, {-3, 6, splay}, side);
    stance.turn(shin, {5, 0, 0}, side);
    stance.turn(foot, {-2, 4, -splay}, side);
    stance.turn(upper_arm, {2, 0, 9 + breath}, side);
    stance.turn(forearm, {-14 - 2 * breath, 0, 0}, side);
  }
  return stance;
}

void raise_arm(Stance& stance, Side side, float shoulder, float elbow) {
  stance.turn(upper_arm, {-12, 0, shoulder}, side);
  stance.turn(forearm, {-10, 0, elbow}, side);
  stance.turn(hand, {0, 70, 0}, side);
}

Stance waving(float phase) {
  Stance stance = walking(phase);
  raise_arm(stance, Side::right, 128 + 5 * swing(2 * phase), 36 + 22 * swing(2 * phase - 0.1f));
  return stance;
}

Stance cheering(float phase) {
  Stance stance = walking(phase);
  for (const Side side : {Side::left, Side::right})
    raise_arm(stance, side, 136 + 12 * swing(2 * phase), 30 - 18 * swing(2 * phase));
  return stance;
}

Clip record(std::string name, float seconds, Stance (*stance_at)(float phase)) {
  constexpr std::uint32_t steps = 32;
  Clip clip{.name = std::move(name)};
  for (std::uint32_t joint = 0; joint < joint_count; ++joint) clip.channels.push_back({joint, Property::rotation});
  clip.channels.push_back({hips, Property::translation});
  for (std::uint32_t step = 0; step <= steps; ++step) {
    const Stance stance = stance_at(static_cast<float>(step % steps) / steps);
    for (Channel& channel : clip.channels) {
      channel.curve.times.push_back(seconds * static_cast<float>(step) / steps);
      std::vector<float>& values = channel.curve.values;
      if (channel.property == Property::rotation) {
        const glm::quat& rotation = stance.rotations[channel.node];
        values.insert(values.end(), {rotation.x, rotation.y, rotation.z, rotation.w});
      } else {
        const glm::vec3 place = stance.hips_place();
        values.insert(values.end(), {place.x, place.y, place.z});
      }
    }
  }
  return clip;
}

}  // namespace

std::vector<Clip> make_moves() {
  return {record("Walk", 1.1f, walking), record("Run", 0.7f, running), record("Idle", 6.0f, idling),
          record("Wave", 1.1f, waving), record("Cheer", 1.1f, cheering)};
}

}  // namespace throng::apps::figure
